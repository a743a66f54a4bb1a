# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


class Sparse(layers.Layer):
    def call(self, x):
        self.add_loss(0.1 * tf.reduce_mean(tf.abs(x)))
        return x


class Halving(keras.regularizers.Regularizer):
    def __call__(self, w):
        return 0.5 * tf.reduce_max(w)


model = keras.Sequential([
    keras.Input((3,)),
    layers.Dense(2, kernel_regularizer=keras.regularizers.l2(0.1), activity_regularizer="l1"),
    Sparse(),
    layers.Dense(1, kernel_regularizer=Halving(), bias_regularizer=lambda b: tf.reduce_sum(b) ** 2),
])
fill(model)
for size in (2, 4):
    model(np.arange(3.0 * size).reshape(size, 3))
    print([f"{float(loss):.5f}" for loss in model.losses])
with tf.GradientTape() as tape:
    total = tf.reduce_sum(model(tf.ones((1, 3)))) + sum(model.losses)
show(tape.gradient(total, model.trainable_weights)[0])
model.layers[0].trainable = False
print(len(model.losses))
print(float(keras.regularizers.l1_l2(l1=0.1, l2=0.2)(tf.constant([1.0, -2.0]))))
