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


for layer in [
    layers.Dense(3),
    layers.Dense(3, activation="relu", use_bias=False),
    layers.Dense(2, kernel_regularizer="l2", bias_regularizer=keras.regularizers.L1(0.1)),
    layers.Dense(2, activity_regularizer=keras.regularizers.L1L2(0.05, 0.02)),
]:
    train(layer.name, keras.Sequential([keras.Input((5,)), layer]), x)
