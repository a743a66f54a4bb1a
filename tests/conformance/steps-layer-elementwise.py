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
    layers.Identity(),
    layers.Rescaling(0.5, offset=1.0),
    layers.Lambda(lambda t: t * t + 1),
    layers.ActivityRegularization(l2=0.1),
    layers.Normalization(mean=1.0, variance=4.0),
]:
    train(layer.name, keras.Sequential([keras.Input((5,)), layers.Dense(4), layer]), x)
