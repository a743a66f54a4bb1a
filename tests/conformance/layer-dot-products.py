# tpulab: target=cpu
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


a = np.arange(12.0).reshape(2, 3, 2) / 10
b = np.arange(16.0).reshape(2, 2, 4) / 10
show(layers.Dot(axes=(2, 1))([a, b]))
show(layers.Dot(axes=2, normalize=True)([a, a]))
show(layers.dot([a, b[:, :, 0]], axes=[2, 1]))
show(layers.Multiply()([a, b[:, :, 0]]))
show(layers.average([a, a * 3]))
user, item = keras.Input((1,)), keras.Input((1,))
score = layers.Dot(axes=2)([layers.Embedding(4, 3)(user), layers.Embedding(5, 3)(item)])
print(score.shape, layers.Flatten()(score).shape)
