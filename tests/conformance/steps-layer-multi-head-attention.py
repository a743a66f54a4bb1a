# tpulab: target=cpu
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

rng = np.random.default_rng(0)
x = rng.normal(size=(8, 4, 3))


def train(label, model, x):
    model.set_weights([
        rng.uniform(0.5, 1.0, w.shape) if "variance" in w.name else rng.normal(0, 0.4, w.shape)
        for w in model.weights
    ])
    y = rng.normal(3, 2, (8, *model.outputs[0].shape[1:]))
    model.compile(keras.optimizers.SGD(0.02), "mse")
    losses = model.fit(x, y, epochs=10, verbose=0).history["loss"]
    print(label, *(f"{loss:.5f}" for loss in losses))


inputs = keras.Input((4, 3))
memory = layers.Dense(2)(inputs)
for index, outputs in enumerate([
    layers.MultiHeadAttention(2, 2)(inputs, inputs),
    layers.MultiHeadAttention(2, 3, value_dim=2, use_bias=False)(inputs, memory, use_causal_mask=True),
    layers.MultiHeadAttention(1, 2, output_shape=2)(inputs, memory, inputs),
]):
    train(index, keras.Model(inputs, outputs), x)
