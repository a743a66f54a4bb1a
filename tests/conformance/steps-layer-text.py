# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

rng = np.random.default_rng(0)
x = tf.constant([["Red fox"], ["blue"], ["red, red sky"], ["fox"]] * 2)


def train(label, model, x):
    model.set_weights([
        rng.uniform(0.5, 1.0, w.shape) if "variance" in w.name else rng.normal(0, 0.4, w.shape)
        for w in model.weights
    ])
    y = rng.normal(3, 2, (8, *model(x).shape[1:]))
    model.compile(keras.optimizers.SGD(0.02), "mse")
    losses = model.fit(x, y, epochs=10, verbose=0).history["loss"]
    print(label, *(f"{loss:.5f}" for loss in losses))


inputs = keras.Input((1,), dtype="string")
words = ["red", "fox", "blue"]
for index, outputs in enumerate([
    layers.Dense(2)(layers.TextVectorization(vocabulary=words, output_mode="count")(inputs)),
    layers.Embedding(5, 2)(layers.TextVectorization(vocabulary=words, output_sequence_length=3)(inputs)),
    layers.Embedding(4, 2)(layers.StringLookup(vocabulary=words)(inputs)),
]):
    train(index, keras.Model(inputs, outputs), x)
