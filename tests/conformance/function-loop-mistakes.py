# tpulab: target=cpu
import tensorflow as tf


def changes_dtype(n):
    x = tf.constant(0)
    for _ in tf.range(n):
        x = tf.cast(x, tf.float32) + 1
    return x


def grows(n):
    x = tf.zeros([1])
    for _ in tf.range(n):
        x = tf.concat([x, x], 0)
    return x


def appends(n):
    items = []
    for i in tf.range(n):
        items.append(i)
    return tf.stack(items)


def breaks_python_loop(n):
    for i in range(5):
        if n < i:
            break
    return n


def endless_python_loop(n):
    while True:
        n -= 1
        if n < 0:
            break
    return n


def unpacks(n):
    a, b = tf.stack([n, n])
    return a + b


def comprehends(n):
    return [i for i in tf.range(n)]


for function in (changes_dtype, grows, appends, breaks_python_loop, endless_python_loop, unpacks, comprehends):
    try:
        print(function.__name__, tf.function(function)(tf.constant(3)))
    except Exception as error:
        print(function.__name__, type(error).__name__)
