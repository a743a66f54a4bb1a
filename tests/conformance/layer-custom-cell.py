# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


class Leaky(layers.Layer):
    def __init__(self, units):
        super().__init__()
        self.state_size = self.units = units

    def build(self, input_shape):
        self.kernel = self.add_weight(shape=(input_shape[-1], self.units))

    def call(self, inputs, states):
        output = 0.5 * states[0] + tf.tanh(inputs @ self.kernel)
        return output, [output]


x = np.linspace(-1, 1, 12).reshape(2, 3, 2).astype("float32")
layer = layers.RNN(Leaky(2), return_sequences=True)
layer(x)
fill(layer)
show(layer(x))
cell = layers.LSTMCell(2)
states = [tf.zeros((2, 2)), tf.ones((2, 2))]
cell(x[:, 0], states)
print(cell.get_weights()[2], list(cell.state_size))
fill(cell)
output, (h, c) = cell(x[:, 0], states)
show(output)
show(c)
