# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def attempt(action, words=""):
    try:
        action()
        print("no error")
    except Exception as error:
        print(type(error).__name__, words in str(error))


class Forgetful(layers.Layer):
    def __init__(self):
        self.units = 2


class Empty(keras.Model):
    pass


sequential = keras.Sequential([keras.Input((3,)), layers.Dense(2, name="dense")])
inputs = keras.Input((3,))
functional = keras.Model(inputs, layers.Dense(2)(inputs))
for model in [sequential, functional]:
    attempt(lambda: model(np.ones((2, 4))), "expected shape=(None, 3), found shape=(2, 4)")
    attempt(lambda: model(np.ones(3)), "Invalid input shape")
steps = keras.Sequential([keras.Input((5, 2)), layers.LSTM(1)])
attempt(lambda: steps(np.ones((1, 7, 2))), "is incompatible with the layer")
attempt(lambda: sequential.add(layers.Dense(1, name="dense")), "should have unique names")
attempt(lambda: sequential.add(layers.Dense), "Layer")
attempt(lambda: keras.Model(inputs, layers.Dense(1, name="a")(layers.Dense(1, name="a")(inputs))), "is used 2 times")
attempt(lambda: keras.Model(inputs, layers.Dense(1)))
attempt(lambda: Forgetful()(np.ones((1, 2))))
attempt(lambda: Empty()(np.ones((1, 2))), "call()")
attempt(lambda: tf.reduce_sum(inputs), "A KerasTensor cannot be used as input to a TensorFlow function")
