# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


def train(*data, **options):
    model = network()
    model.compile(keras.optimizers.SGD(0.05), "mse", steps_per_execution=options.pop("at_once", 1))
    history = model.fit(*data, shuffle=False, verbose=0, **options)
    print(history.epoch, history.history)


dataset = tf.data.Dataset.from_tensor_slices((x, y)).batch(4)
train(x, y, epochs=5, initial_epoch=3, batch_size=7)
train(x, y, epochs=4, validation_data=(x[:5], y[:5]), validation_freq=2)
train(x, y, epochs=2, steps_per_epoch=4)
train(x, y, epochs=3, steps_per_epoch=2, batch_size=4)
train(dataset.repeat(), epochs=3, steps_per_epoch=3, validation_data=dataset, validation_steps=2)
train(dataset, epochs=4, steps_per_epoch=3)
train(dataset.filter(lambda a, b: True), epochs=2)
train(dataset, epochs=2, at_once=2)
train(dataset.repeat(), epochs=2, steps_per_epoch=3, at_once=2)
