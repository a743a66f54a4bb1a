# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


init = keras.initializers
for initializer in [init.Constant(0.5), init.Identity(2.0), init.get("ones"), init.Zeros()]:
    show(initializer((2, 3)))
for initializer in [
    init.HeNormal(), init.GlorotUniform(), init.LecunNormal(), init.RandomNormal(stddev=0.3), init.get("he_uniform"),
    init.VarianceScaling(scale=3.0, mode="fan_out", distribution="uniform"),
]:
    print(type(initializer).__name__, round(float(np.std(initializer((50, 200)))), 1))
square = np.array(init.Orthogonal()((4, 4)))
print(np.allclose(square @ square.T, np.eye(4), atol=1e-5))
seeded = init.GlorotUniform(seed=3)
print(np.array_equal(seeded((2, 2)), init.GlorotUniform(seed=3)((2, 2))), sorted(init.RandomUniform(-1, 1).get_config().items()))


def ramp(shape, dtype=None):
    return tf.reshape(tf.range(np.prod(shape), dtype=dtype), shape)


layer = layers.Dense(2, kernel_initializer=ramp, bias_initializer=init.Constant([1.0, 2.0]))
show(layer(tf.ones((1, 2))))
table = np.arange(6.0).reshape(3, 2)
for embedding in [layers.Embedding(3, 2, weights=[table], trainable=False), layers.Embedding(3, 2, embeddings_initializer=init.Constant(table))]:
    show(embedding(np.array([2, 0])))
