# tpulab: target=cpu
import tensorflow as tf


def same(a, b):
    return bool(tf.reduce_all(a == b))


@tf.function
def pair():
    return tf.random.uniform([16], seed=7), tf.random.uniform([16], seed=7), tf.random.uniform([16], seed=8)


a, b, c = pair()
print(same(a, b), same(a, c), same(a, pair()[0]))

tf.random.set_seed(1)
first, second = tf.random.normal([16], seed=3), tf.random.normal([16], seed=3)
tf.random.set_seed(1)
tf.random.uniform([5])
print(same(first, second), same(first, tf.random.normal([16], seed=3)))

image = tf.reshape(tf.range(12.0), [2, 2, 3])
flipped = tf.data.Dataset.from_tensors((image, image)).repeat(20).map(
    lambda x, mask: (tf.image.random_flip_left_right(x, seed=5), tf.image.random_flip_left_right(mask, seed=5))
)
print(all(same(x, mask) for x, mask in flipped))
