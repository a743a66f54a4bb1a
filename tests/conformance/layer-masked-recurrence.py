# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


x = np.linspace(-1, 1, 16).reshape(2, 4, 2).astype("float32")
mask = tf.constant([[True, False, True, False], [False, True, True, True]])
for layer in [
    layers.LSTM(1, return_sequences=True, return_state=True),
    layers.GRU(1, return_sequences=True, return_state=True, go_backwards=True),
    layers.Bidirectional(layers.SimpleRNN(1, return_sequences=True, return_state=True)),
]:
    layer(x)
    fill(layer)
    outputs = layer(x, mask=mask)
    print(type(outputs).__name__)
    for output in outputs:
        show(output)
