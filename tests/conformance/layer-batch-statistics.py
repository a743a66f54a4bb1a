# tpulab: target=cpu
import numpy as np
from tensorflow.keras import layers


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


def attempt(action, words=""):
    try:
        action()
        print("no error")
    except Exception as error:
        print(type(error).__name__, words in str(error))


for shape in [(4, 2), (2, 2, 2), (2, 2, 1, 2)]:
    x = (np.arange(8.0) ** 2).reshape(shape)
    layer = layers.BatchNormalization(momentum=0.5)
    show(layer(x, training=True))
    show(layer.moving_mean.numpy())
    show(layer.moving_variance.numpy())
    show(layer(x))
layer.trainable = False
show(layer(x, training=True))
attempt(lambda: layers.GroupNormalization(3)(x), "Number of groups")
