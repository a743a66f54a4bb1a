# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


def batches(size):
    while True:
        for start in range(0, len(x), size):
            yield x[start:start + size], y[start:start + size]


model = network()
model.compile(keras.optimizers.SGD(0.05), "mse", metrics=["mae"])
print(model.fit(batches(6), steps_per_epoch=4, epochs=3, verbose=0, validation_data=(x, y)).history)
print(model.evaluate(batches(5), steps=4, verbose=0))
print(model.predict(batches(3), steps=2, verbose=0).ravel())
print(model.evaluate(((x[i:i + 5], y[i:i + 5]) for i in range(0, 20, 5)), verbose=0))
