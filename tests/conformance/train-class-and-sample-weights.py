# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :3].argmax(axis=1)

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


def train(*data, loss="sparse_categorical_crossentropy", **options):
    model = network(3, "softmax")
    model.compile(keras.optimizers.SGD(0.3), loss, metrics=["accuracy"])
    print(model.fit(*data, epochs=2, shuffle=False, verbose=0, **options).history)


weights = np.linspace(0, 2, 20).astype("float32")
train(x, y, batch_size=8, class_weight={0: 1.0, 1: 3.0, 2: 0.5})
train(x, np.eye(3)[y], loss="categorical_crossentropy", batch_size=8, class_weight={0: 1.0, 1: 3.0, 2: 0.5})
train(x, y, batch_size=8, sample_weight=weights, validation_data=(x, y, weights[::-1].copy()))
train(tf.data.Dataset.from_tensor_slices((x, y, weights)).batch(8))
train(tf.data.Dataset.from_tensor_slices((x, y)).batch(8), class_weight={0: 2.0, 1: 1.0, 2: 1.0})
