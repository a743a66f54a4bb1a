# tpulab: target=cpu
import numpy as np
import tensorflow as tf

scalar, matrix = tf.constant(4), tf.constant([[1, 2], [3, 4], [5, 6]], dtype=tf.float16)
print(scalar, matrix, np.array(matrix), sep="\n")
block = tf.zeros([3, 2, 4, 5])
print("Type:", block.dtype, "axes:", block.ndim, "shape:", block.shape, block.shape[-1], tf.size(block).numpy(), tf.rank(block))
print(type(scalar), type(scalar.numpy()), type(block.shape), isinstance(scalar, tf.Tensor))
a = tf.constant([[1, 2], [3, 4]])
print(a + a, a * 2, a @ a, a / 2, a // 2, a % 2, -a, a**2, sep="\n")
print(np.add(a, 1), tf.math.multiply(np.ones([2, 2]), 42), tf.reduce_mean(a), tf.math.argmax(a))
print(tf.cast(tf.constant([2.7, -2.7]), tf.int32), tf.cast([0, 2], tf.bool), tf.constant([True, False]))
print(tf.fill([2], "x"), tf.range(1, 2, 0.5), tf.ones_like(a, dtype=tf.bool), tf.constant([]))
print(list(a[0]), 3 in a[1], len(a), tf.shape(a)[0] * 2, sum(a))
print(tf.constant(3.0) > 2 and "yes", range(tf.constant(3)), [10, 20][tf.constant(1)])
