# tpulab: target=cpu
import tensorflow as tf


@tf.function
def in_range(x, low, high):
    return x >= low and x < high


@tf.function
def describe(x):
    outside = x < 0 or not x < 10
    size = 100 if outside else x * 2
    if 2 < x < 5:
        size += 1
    return outside, size


calls = tf.Variable(0)


def bump():
    calls.assign_add(1)
    return tf.constant(True)


@tf.function
def lazy(x):
    return x > 0 and bump()


print(in_range(tf.constant(3), 0, 5), in_range(tf.constant(7), 0, 5))
for v in (-1, 3, 7, 12):
    print([t.numpy().item() for t in describe(tf.constant(v))])
print(lazy(tf.constant(-1)).numpy(), calls.numpy(), lazy(tf.constant(1)).numpy(), calls.numpy())
