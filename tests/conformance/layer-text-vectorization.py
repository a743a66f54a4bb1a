# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow.keras import layers


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


def attempt(action, words=""):
    try:
        action()
        print("no error")
    except Exception as error:
        print(type(error).__name__, words in str(error))


texts = ["The cat sat.", "the dog; the CAT", "Birds sing"]
layer = layers.TextVectorization(output_sequence_length=5)
layer.adapt(texts)
print(layer.get_vocabulary(), layer.vocabulary_size())
print(layer(["the zebra sat", ""]))
print(layer("Cat!").numpy(), layer([["dog sing"]]).shape)
for options in [
    {"output_mode": "multi_hot"}, {"output_mode": "count", "max_tokens": 4}, {"output_mode": "tf_idf"},
    {"ngrams": 2}, {"split": "character", "standardize": "lower"},
    {"output_mode": "count", "max_tokens": 10, "pad_to_max_tokens": True},
]:
    layer = layers.TextVectorization(**options)
    layer.adapt(tf.constant(texts))
    print([str(word) for word in layer.get_vocabulary()[:6]])
    show(layer(["the cat the end", "sing"]))
attempt(lambda: layer([["a", "b"]]), "last shape dimension must be 1")
