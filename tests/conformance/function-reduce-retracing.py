# tpulab: target=cpu
import tensorflow as tf


@tf.function(reduce_retracing=True)
def total(x):
    print("tracing", x.shape)
    return tf.reduce_sum(x)


for size in (1, 2, 3, 4):
    print(total(tf.ones([size, 2])).numpy())
print(total(tf.ones([2, 5])).numpy(), total(tf.ones([3])).numpy())
print(total.experimental_get_tracing_count())


@tf.function
def scale(x, factor, training=False):
    print("tracing", factor, training)
    return x * factor if training else x


x = tf.constant(2.0)
scale(x, 2.0, True)
scale(x, factor=2.0, training=True)
scale(x, 3.0, True)
scale(x, 3.0)
scale(x, 3.0, training=False)
tf.config.run_functions_eagerly(True)
scale(x, 3.0)
print(tf.config.functions_run_eagerly())
tf.config.run_functions_eagerly(False)
