# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


x = tf.constant([[-3.0, -0.5, 0.0, 0.7, 7.0]])
for name in ["relu", "elu", "selu", "gelu", "swish", "mish", "softplus", "softsign", "tanh", "sigmoid", "hard_sigmoid", "exponential", "softmax", "linear", "leaky_relu"]:
    print(name, end=" ")
    show(layers.Activation(name)(x))
show(keras.activations.relu(x, 0.1, max_value=5.0))
show(keras.activations.gelu(x, approximate=True))
show(layers.Softmax()(x, mask=tf.constant([[True, True, False, True, False]])))
show(layers.Dense(1, activation=layers.LeakyReLU(0.1), kernel_initializer="ones")(-x))
show(layers.Lambda(lambda t, power: t**power, arguments={"power": 2})(x))
inputs = keras.Input((5,))
show(keras.Model(inputs, keras.activations.relu(inputs, max_value=1.0))(x))
