# tpulab: target=cpu
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

rng = np.random.default_rng(0)
x = rng.integers(0, 5, (8, 3))


def train(label, model, x):
    model.set_weights([
        rng.uniform(0.5, 1.0, w.shape) if "variance" in w.name else rng.normal(0, 0.4, w.shape)
        for w in model.weights
    ])
    y = rng.normal(3, 2, (8, *model.outputs[0].shape[1:]))
    model.compile(keras.optimizers.SGD(0.02), "mse")
    losses = model.fit(x, y, epochs=10, verbose=0).history["loss"]
    print(label, *(f"{loss:.5f}" for loss in losses))


inputs = keras.Input((3,), dtype="int64")
for index, outputs in enumerate([
    layers.Dense(2)(layers.CategoryEncoding(5, "count")(inputs)),
    layers.Dense(2)(layers.IntegerLookup(vocabulary=[4, 2, 1], output_mode="multi_hot")(inputs)),
    layers.Embedding(3, 2)(layers.Discretization([1.5, 3.0])(inputs)),
]):
    train(index, keras.Model(inputs, outputs), x)
