# tpulab: target=cpu
import tensorflow as tf


@tf.function
def sign(x):
    if x > 0:
        return 1
    if x < 0:
        return -1
    return 0


@tf.function
def chained(x):
    if x > 0:
        return 1
    elif x < 0:
        return -1
    return 0


@tf.function
def first_above(values, limit):
    for i in tf.range(len(values)):
        if values[i] > limit:
            return i
    return -1


@tf.function
def safe_root(x):
    if x < 0:
        return tf.zeros_like(x), False
    root = tf.sqrt(x)
    if root > 10:
        root = tf.constant(10.0)
    return root, True


print([int(sign(tf.constant(v))) for v in (3.0, -2.0, 0.0)])
values = tf.constant([1.0, 5.0, 9.0])
for attempt in (lambda: first_above(values, 4.0), lambda: chained(values[0])):
    try:
        print(attempt())
    except (NotImplementedError, ValueError) as error:
        print(type(error).__name__)
for v in (-4.0, 9.0, 400.0):
    print([t.numpy().item() for t in safe_root(tf.constant(v))])
