# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


inputs = keras.Input((6, 6, 1))
x = layers.Rescaling(1 / 255)(inputs)
shortcut = layers.Conv2D(2, 1, strides=2)(x)
x = layers.SeparableConv2D(2, 3, padding="same", activation="relu", name="features")(x)
x = layers.add([layers.MaxPooling2D(3, strides=2, padding="same")(x), shortcut])
model = keras.Model(inputs, layers.Dense(3, activation="softmax")(layers.GlobalAveragePooling2D()(x)))
fill(model)
model.layers[-1].activation = keras.activations.linear
probe = keras.models.Model(model.inputs, [model.get_layer("features").output, model.output])
with tf.GradientTape() as tape:
    features, scores = probe(np.arange(36.0).reshape(1, 6, 6, 1) * 7)
    best = scores[:, tf.argmax(scores[0])]
show(scores)
show(tf.reduce_mean(tape.gradient(best, features), axis=(0, 1, 2)))
for layer in model.layers:
    print(layer.name, type(layer).__name__, isinstance(layer, layers.Conv2D), layer.count_params(), tuple(layer.output.shape))
