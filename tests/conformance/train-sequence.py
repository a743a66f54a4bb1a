# tpulab: target=cpu
import math

import numpy as np
from tensorflow import keras


x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


class Batches(keras.utils.Sequence):
    def __init__(self, size, **kwargs):
        super().__init__(**kwargs)
        self.size, self.epochs = size, 0

    def __len__(self):
        return math.ceil(len(x) / self.size)

    def __getitem__(self, index):
        part = slice(index * self.size, (index + 1) * self.size)
        return x[part], y[part]

    def on_epoch_end(self):
        self.epochs += 1


model = network()
model.compile(keras.optimizers.SGD(0.05), "mse")
training, validation = Batches(6), Batches(20)
print(model.fit(training, validation_data=validation, epochs=3, shuffle=False, verbose=0).history)
print(training.epochs, validation.epochs, model.evaluate(training, verbose=0), model.predict(training, verbose=0).shape)
