# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


tokens = np.array([[3, 1, 0, 0], [0, 2, 4, 1]])
embedding = layers.Embedding(5, 2, mask_zero=True)
embedding(tokens)
fill(embedding)


def mask_of(tensor):
    mask = getattr(tensor, "_keras_mask", None)
    return None if mask is None else mask.numpy().astype(int).tolist()


class Reporter(layers.Layer):
    def call(self, x, mask=None):
        return x if mask is None else x * tf.cast(mask, x.dtype)[..., None]


for layer in [
    layers.Dense(1), layers.Dropout(0.5), layers.LayerNormalization(), layers.Conv1D(1, 1), layers.Flatten(),
    layers.LSTM(1, return_sequences=True), layers.LSTM(1), layers.Bidirectional(layers.GRU(1, return_sequences=True)),
    layers.TimeDistributed(layers.Dense(1)), layers.GlobalAveragePooling1D(), Reporter(),
]:
    print(type(layer).__name__, mask_of(layer(embedding(tokens))))
show(Reporter()(embedding(tokens)))
other = layers.Masking(1.0)(np.array([[[1.0, 1], [0, 1], [0, 0], [1, 1]]] * 2))
for merge in [layers.Add(), layers.Concatenate()]:
    print(mask_of(merge([embedding(tokens), other])), mask_of(merge([embedding(tokens), tf.ones((2, 4, 2))])))
