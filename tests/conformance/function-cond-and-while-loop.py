# tpulab: target=cpu
import tensorflow as tf


def huber(x):
    return tf.cond(tf.abs(x) < 1, lambda: 0.5 * x**2, lambda: tf.abs(x) - 0.5)


def doubled(limit):
    return tf.while_loop(lambda i, m: i < limit, lambda i, m: [i + 1, tf.concat([m, m], 0)], [tf.constant(0), tf.ones([1, 2])], shape_invariants=[tf.TensorShape([]), tf.TensorShape([None, 2])])


def capped(limit):
    return tf.while_loop(lambda i, s: i < limit, lambda i, s: (i + 1, s + i), (0, 0), maximum_iterations=4)


def grade(score):
    return tf.case([(score > 90, lambda: tf.constant("A")), (score > 70, lambda: tf.constant("B"))], default=lambda: tf.constant("C"))


def pick(index):
    return tf.switch_case(index, {0: lambda: tf.constant(10), 1: lambda: tf.constant(20)}, default=lambda: tf.constant(-1))


for wrap in (lambda function: function, tf.function):
    for value in (0.5, -3.0):
        x = tf.constant(value)
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = wrap(huber)(x)
        print(y.numpy(), tape.gradient(y, x).numpy())
    print(wrap(doubled)(tf.constant(3))[1].shape, wrap(capped)(tf.constant(100)))
    print([wrap(grade)(tf.constant(s)).numpy() for s in (95, 75, 5)])
    print([int(wrap(pick)(tf.constant(i))) for i in (0, 1, 7)])
    print(wrap(lambda: tf.while_loop(lambda i: i < 3, lambda i: (i + 1,), [tf.constant(0)]))())
