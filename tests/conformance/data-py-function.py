# tpulab: target=cpu
import numpy as np
import tensorflow as tf


def shout(word, times):
    return word.numpy().decode().upper() * int(times), times + 1


ds = tf.data.Dataset.from_tensor_slices((["ab", "c"], [2, 3]))
mapped = ds.map(lambda w, n: tf.py_function(shout, [w, n], [tf.string, tf.int32]))
print(mapped.element_spec)
print([(w.numpy(), int(n)) for w, n in mapped])


def load(i):
    row = tf.numpy_function(lambda i: np.arange(3, dtype=np.float32) * np.float32(i), [i], tf.float32)
    row.set_shape([3])
    return row


print(next(iter(tf.data.Dataset.range(3).map(load).batch(3))))
try:
    list(tf.data.Dataset.range(3).map(lambda i: tf.numpy_function(lambda i: np.ones(2), [i], tf.float32)))
except tf.errors.InvalidArgumentError:
    print("float64 is not float32")


@tf.py_function(Tout=tf.float32)
def halve(x):
    print("Python runs")
    return x / 2


step = tf.function(lambda x: halve(x) + 1)
print(step(tf.constant(4.0)), step(tf.constant(6.0)))
