# tpulab: target=cpu tf=2.18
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


class Linear(layers.Layer):
    def build(self, input_shape):
        self.w = self.add_weight(name="w", shape=(input_shape[-1], 2), initializer="ones")

    def call(self, x, scale=1.0, training=None):
        return tf.matmul(x, self.w) * (scale if training else 1.0)


class Outer(keras.Model):
    def __init__(self):
        super().__init__()
        self.inner = Linear()

    def call(self, x):
        return self.inner(x, scale=3.0)


layer = Linear()
layer.build((None, 3))
print(layer.built, len(layer.weights))
layer(np.ones((1, 3)))
print(len(layer.weights))
model = Outer()
model.build((None, 3))
print(model.built, len(model.weights))
print(model(np.ones((1, 3))).numpy(), model(np.ones((1, 3)), training=True).numpy())
attempt(lambda: layer.add_weight("extra", shape=(1,)), "`name` must be passed as a keyword argument")
