# tpulab: target=cpu
import tensorflow as tf

x = tf.constant([1.0, 2.0])
checks = [
    lambda: tf.debugging.assert_near(x, x + 1e-7),
    lambda: tf.debugging.assert_near(x, x + 0.1),
    lambda: tf.debugging.assert_equal(x, [1.0, 3.0]),
    lambda: tf.debugging.check_numerics(x, "fine"),
    lambda: tf.debugging.check_numerics(x / 0, "the loss"),
    lambda: tf.debugging.assert_all_finite(tf.math.log(-x), "the log"),
    lambda: tf.debugging.assert_rank(x, 2),
    lambda: tf.debugging.assert_type(x, tf.int32),
    lambda: tf.debugging.assert_shapes([(x, ("N",)), (tf.ones([2, 3]), ("N", 3))]),
    lambda: tf.debugging.assert_shapes([(x, ("N",)), (tf.ones([4, 3]), ("N", 3))]),
    lambda: tf.ensure_shape(x, [3]),
]
for check in checks:
    try:
        check()
        print("passes")
    except Exception as e:
        print(type(e).__name__)
