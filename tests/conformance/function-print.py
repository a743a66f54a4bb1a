# tpulab: target=cpu
import sys

import tensorflow as tf


@tf.function
def fizzbuzz(n):
    for i in tf.range(1, n + 1):
        if i % 3 == 0:
            tf.print("fizz", output_stream=sys.stdout)
        else:
            tf.print(i, output_stream=sys.stdout)


@tf.function
def show(x):
    tf.print("x:", x, "mean", tf.reduce_mean(x), output_stream=sys.stdout)
    tf.print(tf.range(10), tf.range(10) > 4, sep=" | ", output_stream=sys.stdout)
    tf.print(tf.range(8), summarize=-1, end="!\n", output_stream=sys.stdout)
    tf.print(tf.reshape(tf.range(8), [2, 2, 2]), output_stream=sys.stdout)
    tf.print(tf.reshape(tf.range(64), [8, 8]), output_stream=sys.stdout)
    tf.print({"b": x[0], "a": [1, x[1, 1]]}, (x[0, 0], "text"), None, 2.5, output_stream=sys.stdout)
    tf.print(tf.constant(["a", "b"]), tf.constant("c"), x.shape, x.dtype, output_stream=sys.stdout)
    tf.print(tf.constant([1e-7, 1e10, 1 / 3, 100000.0, 1234567.0]), tf.constant(1 / 3, tf.float64), output_stream=sys.stdout)


fizzbuzz(tf.constant(4))
show(tf.constant([[0.1, 2.0], [-3.5, 4.25]]))
