# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


class AlwaysDropout(layers.Dropout):
    def call(self, inputs):
        return super().call(inputs, training=True)


class TiedDense(layers.Layer):
    def __init__(self, dense, activation=None, **kwargs):
        super().__init__(**kwargs)
        self.dense, self.activation = dense, keras.activations.get(activation)

    def build(self, input_shape):
        self.bias = self.add_weight(name="bias", shape=[self.dense.kernel.shape[0]], initializer="zeros")
        super().build(input_shape)

    def call(self, inputs):
        return self.activation(tf.matmul(inputs, self.dense.kernel, transpose_b=True) + self.bias)


class ScaledDense(layers.Dense):
    def __init__(self, units, gain=2.0, **kwargs):
        super().__init__(units, **kwargs)
        self.gain = gain

    def call(self, inputs):
        return self.gain * super().call(inputs)

    def get_config(self):
        return dict(super().get_config(), gain=self.gain)


print(np.unique(AlwaysDropout(0.5)(tf.ones((20, 5)))))
dense = ScaledDense(2, gain=3.0, activation="tanh")
model = keras.Sequential([keras.Input((4,)), dense, TiedDense(dense, "sigmoid")])
fill(model)
print([tuple(w.shape) for w in model.weights], [layer.name for layer in model.layers])
show(model(np.ones((1, 4))))
copy = ScaledDense.from_config(dense.get_config())
print(copy.gain, copy.units, type(copy.kernel_initializer).__name__, copy(np.ones((1, 3))).shape)
