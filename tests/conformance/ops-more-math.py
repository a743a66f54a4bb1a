# tpulab: target=cpu
import numpy as np
import tensorflow as tf

x = tf.constant([-0.5, 0.25, 0.75])
for name in ["asin", "acos", "sinh", "cosh", "asinh", "atanh", "erfc", "softsign", "lgamma", "log_sigmoid"]:
    print(name, getattr(tf.math, name)(x).numpy())
print(tf.acosh(2.0), tf.atan2(x, -x[::-1]), tf.math.xlogy([0.0, 2.0], [0.0, 3.0]), tf.math.multiply_no_nan([np.inf], [0.0]))
print(tf.scalar_mul(2.0, x), tf.math.reduce_euclidean_norm(x), tf.math.polyval([2.0, 1.0], x), tf.math.zero_fraction([0, 1, 2, 0]))
print(tf.truncatediv(-7, 2), tf.math.floordiv(-7, 2), tf.math.mod(-7, 2), tf.realdiv(1.0, 4.0), divmod(7, 2))
bits = tf.constant([5, 12])
print(bits & 6, bits | 1, bits ^ 1, ~bits, tf.bitwise.left_shift(bits, 2), tf.bitwise.right_shift(bits, 1))
print(tf.math.is_non_decreasing(x), tf.math.accumulate_n([x, x]), tf.math.reciprocal_no_nan([0.0, 4.0]))
print(tf.int8.max, tf.uint8.min, tf.float32.max, tf.float16.is_floating, tf.uint8.is_unsigned, tf.float32 == np.float32)
