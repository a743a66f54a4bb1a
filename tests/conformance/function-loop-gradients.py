# tpulab: target=cpu
import tensorflow as tf

w = tf.Variable(1.5)


def power(x, n):
    result = tf.constant(1.0)
    for _ in tf.range(n):
        if result > 10:
            result = result + x
        else:
            result = result * x * w
    return result


def slopes(function, x):
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = function(x, tf.constant(5))
    return [y] + tape.gradient(y, [x, w])


x = tf.constant(2.0)
print([float(t) for t in slopes(power, x)])
print([float(t) for t in slopes(tf.function(power), x)])
print([float(t) for t in tf.function(slopes)(power, x)])


@tf.function
def through_array(x):
    with tf.GradientTape() as tape:
        tape.watch(x)
        squares = tf.TensorArray(tf.float32, size=0, dynamic_size=True)
        for i in tf.range(tf.shape(x)[0]):
            squares = squares.write(i, x[i] ** 2 * w)
        loss = tf.reduce_sum(squares.stack() * [1.0, 2.0, 3.0])
    return tape.gradient(loss, [x, w])


print([t.numpy() for t in through_array(tf.constant([1.0, 2.0, 3.0]))])
