# tpulab: target=cpu
import tensorflow as tf


@tf.custom_gradient
def log1pexp(x):
    e = tf.exp(x)

    def grad(upstream):
        return upstream * (1 - 1 / (1 + e))

    return tf.math.log(1 + e), grad


@tf.custom_gradient
def clipped_product(a, b):
    return a * b, lambda dy: (tf.clip_by_value(dy * b, -1, 1), None)


x, y = tf.Variable(100.0), tf.Variable(3.0)
with tf.GradientTape(persistent=True) as tape:
    soft, product = log1pexp(x), clipped_product(x, y) * 2
    rounded = x + tf.stop_gradient(tf.round(x / 7) - x)
print(tape.gradient(soft, x), tape.gradient(product, [x, y]), tape.gradient(rounded, x))


@tf.function
def slope(value):
    with tf.GradientTape() as tape:
        tape.watch(value)
        result = log1pexp(value) * 3
    return tape.gradient(result, value)


print(slope(tf.constant(0.0)), slope(tf.constant(100.0)))
