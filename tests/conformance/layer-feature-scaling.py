# tpulab: target=cpu
import numpy as np
import pandas as pd
from tensorflow.keras import layers


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


def attempt(action, words=""):
    try:
        action()
        print("no error")
    except Exception as error:
        print(type(error).__name__, words in str(error))


data = np.array([[0.0, 7, 4], [2, 9, 6], [0, 7, 4], [2, 9, 9]], dtype="float32")
for options in [{}, {"axis": None}, {"invert": True}]:
    layer = layers.Normalization(**options)
    layer.adapt(data)
    show(layer.mean)
    show(layer(data[:1]))
cube = np.arange(24.0).reshape(2, 3, 4)
layer = layers.Normalization(axis=1)
layer.adapt(cube)
show(layer(cube)[0])
frame = pd.DataFrame(data, columns=["a", "b", "c"])
attempt(lambda: layers.Normalization().adapt(frame))
attempt(lambda: layers.Normalization().adapt(frame["a"]))
attempt(lambda: layers.Normalization().adapt(data.tolist()))
attempt(lambda: layers.Normalization(axis=None).adapt(frame["a"].values))
show(layers.Rescaling(1 / 255)(np.array([[0, 51, 255]], dtype="uint8")))
