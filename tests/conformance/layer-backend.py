# tpulab: target=cpu
import numpy as np
from tensorflow.keras import backend as K


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


x = K.constant([[1.0, -2.0, 3.0], [0.5, 0.0, 2.0]])
for y in [
    K.dot(x, K.transpose(x)), K.batch_dot(x, x, axes=1), K.clip(x, 0, 1), K.relu(x, alpha=0.5), K.softmax(x), K.std(x, axis=1),
    K.switch(x > 0, x, K.zeros_like(x)), K.repeat(x, 2), K.batch_flatten(K.expand_dims(x)), K.l2_normalize(x, axis=-1),
    K.binary_crossentropy(K.cast(x > 0, "float32"), K.sigmoid(x)), K.cumsum(x, axis=1), K.variable(np.eye(2)).numpy(),
    K.sum(K.round(K.clip(x, 0, 1))) / (K.sum(x) + K.epsilon()), K.cast(K.any(x > 2, axis=1), K.floatx()),
]:
    show(y)
print(K.int_shape(x), K.ndim(x), K.dtype(x), K.random_normal((2, 5)).shape)
