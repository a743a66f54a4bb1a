# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow.keras import layers


def attempt(action, words=""):
    try:
        action()
        print("no error")
    except Exception as error:
        print(type(error).__name__, words in str(error))


colours = layers.StringLookup(vocabulary=["red", "green", "blue"])
print(colours(tf.constant([["blue", "pink"], ["red", "red"]])), colours.get_vocabulary())
back = layers.StringLookup(vocabulary=colours.get_vocabulary(), invert=True)
print(back([3, 0, 1, 9]).numpy())
hot = layers.StringLookup(output_mode="one_hot")
hot.adapt(np.array(["b", "a", "b", "c"]))
print(hot(["a", "z"]).numpy(), hot.vocabulary_size())
print(layers.StringLookup(vocabulary=["a"], mask_token="")(["", "a", "b"]).numpy())
numbers = layers.IntegerLookup()
numbers.adapt([12, 36, 12, 1138, 42])
print(numbers.get_vocabulary(), numbers([[12, 7], [42, 36]]).numpy())
print(layers.IntegerLookup(vocabulary=[5, 6], num_oov_indices=2)([5, 7, 8]).numpy())
print(layers.IntegerLookup(vocabulary=[5, 6], output_mode="multi_hot")([[5, 5], [6, 1]]))
attempt(lambda: layers.StringLookup(vocabulary=["a", "a"]), "repeated term")
attempt(lambda: layers.StringLookup(vocabulary=["a"], num_oov_indices=0)(["b"]), "num_oov_indices=0")
