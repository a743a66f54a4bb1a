# tpulab: target=cpu
import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
x = tf.constant(rng.randn(2, 3, 4), tf.float32)
wq, wk = [tf.Variable(rng.randn(4, 4).astype("float32")) for _ in range(2)]


def split_heads(t):
    return tf.transpose(tf.reshape(t, (tf.shape(t)[0], -1, 2, 2)), perm=[0, 2, 1, 3])


@tf.function
def attend(x):
    q, k = split_heads(tf.tensordot(x, wq, axes=1)), split_heads(tf.einsum("btd,de->bte", x, wk))
    size = tf.shape(x)[1]
    mask = 1 - tf.linalg.band_part(tf.ones((size, size)), -1, 0)
    scores = tf.matmul(q, k, transpose_b=True) / tf.math.sqrt(tf.cast(tf.shape(k)[-1], tf.float32))
    return tf.nn.softmax(scores + mask[tf.newaxis, tf.newaxis] * -1e9, axis=-1)


with tf.GradientTape() as tape:
    weights = attend(x)
    loss = tf.reduce_sum(weights[..., 0] ** 2)
print(weights[0, 0], loss)
for gradient in tape.gradient(loss, [wq, wk]):
    print(tf.norm(gradient).numpy())
