# tpulab: target=cpu
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

rng = np.random.default_rng(0)
x = rng.normal(size=(8, 5))


def train(label, model, x):
    model.set_weights([
        rng.uniform(0.5, 1.0, w.shape) if "variance" in w.name else rng.normal(0, 0.4, w.shape)
        for w in model.weights
    ])
    y = rng.normal(3, 2, (8, *model.outputs[0].shape[1:]))
    model.compile(keras.optimizers.SGD(0.02), "mse")
    losses = model.fit(x, y, epochs=10, verbose=0).history["loss"]
    print(label, *(f"{loss:.5f}" for loss in losses))


inputs = keras.Input((5,))
a, b = layers.Dense(3)(inputs), layers.Dense(3)(inputs)
for index, outputs in enumerate([
    layers.Add()([a, b]),
    layers.Subtract()([a, b]),
    layers.Multiply()([a, b]),
    layers.Average()([a, b]),
    layers.Maximum()([a, b]),
    layers.Minimum()([a, b]),
    layers.Concatenate()([a, b]),
    layers.Dot(1, normalize=True)([a, b]),
]):
    train(index, keras.Model(inputs, outputs), x)
