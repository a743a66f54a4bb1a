# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


def train(callback):
    model = network()
    model.compile(keras.optimizers.SGD(0.125), "mse")
    history = model.fit(x, y, epochs=6, validation_data=(x, -y), verbose=0, callbacks=[callback]).history
    print({name: [float(value) for value in values] for name, values in history.items()})


train(keras.callbacks.LearningRateScheduler(lambda epoch, rate: rate if epoch < 2 else rate / 2, verbose=1))
train(keras.callbacks.LearningRateScheduler(lambda epoch: 0.1 * 0.8 ** epoch))
train(keras.callbacks.ReduceLROnPlateau(factor=0.5, patience=1, min_lr=0.02, verbose=1))
train(keras.callbacks.ReduceLROnPlateau(patience=1, cooldown=2))
