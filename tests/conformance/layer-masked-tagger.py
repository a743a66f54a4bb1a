# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


sentences = keras.utils.pad_sequences([[3, 1, 4], [2], [5, 2, 1, 3]], padding="post")
tags = np.array([[1, 2, 1, 0], [2, 0, 0, 0], [1, 1, 2, 2]])


class Positional(layers.Layer):
    def __init__(self):
        super().__init__()
        self.embedding = layers.Embedding(6, 4, mask_zero=True)

    def compute_mask(self, *args, **kwargs):
        return self.embedding.compute_mask(*args, **kwargs)

    def call(self, x):
        return self.embedding(x) * 2 + tf.cast(tf.range(tf.shape(x)[1]), tf.float32)[:, None] / 10


class SelfAttention(layers.Layer):
    def __init__(self):
        super().__init__()
        self.attention, self.add, self.norm = layers.MultiHeadAttention(2, 2), layers.Add(), layers.LayerNormalization()

    def call(self, x):
        return self.norm(self.add([x, self.attention(query=x, value=x, key=x)]))


for middle in [SelfAttention(), layers.Bidirectional(layers.LSTM(2, return_sequences=True)), layers.Dropout(0.0)]:
    model = keras.Sequential([keras.Input((4,), dtype="int32"), Positional(), middle, layers.Dense(3, activation="softmax")])
    fill(model)
    model.compile("sgd", "sparse_categorical_crossentropy", metrics=["accuracy"])
    print([f"{value:.5f}" for value in model.evaluate(sentences, tags, verbose=0)])
