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


x = tf.ones((2, 3))
attempt(lambda: layers.Dense(2, activation="rellu"), "rellu")
attempt(lambda: layers.Dense(2, kernel_initializer="hee"), "hee")
attempt(lambda: layers.Dense(2, unit=3), "unit")
attempt(lambda: layers.Dense(-1))
attempt(lambda: layers.Dense(2)(tf.ones(3)), "expected min_ndim=2, found ndim=1")
attempt(lambda: layers.LSTM(2)(x), "expected ndim=3, found ndim=2")
attempt(lambda: layers.Conv2D(2, 3)(tf.ones((2, 5, 5))), "expected min_ndim=4, found ndim=3")
attempt(lambda: layers.Conv2D(2, 3)(keras.Input((2, 2, 1))))
attempt(lambda: layers.Conv2D(2, 3, padding="full"), "`padding`")
attempt(lambda: layers.MaxPooling2D()(x), "expected ndim=4, found ndim=2")
attempt(lambda: layers.Reshape((2, 2))(keras.Input((3,))), "must be unchanged")
attempt(lambda: layers.Add()([x, tf.ones((2, 4))]), "Inputs have incompatible shapes")
attempt(lambda: layers.Concatenate(axis=0)([x, tf.ones((2, 4))]), "requires inputs with matching shapes")
attempt(lambda: layers.Add()(x), "list of inputs")
attempt(lambda: layers.Embedding(3, 2)(tf.constant([[5]])), "is not in [0, 3)")
attempt(lambda: layers.Dense(2).set_weights([np.ones((3, 2))]), "expecting 0 weights")
attempt(lambda: keras.Input(3))
