# tpulab: target=cpu
import numpy as np
import tensorflow as tf


@tf.function
def describe(x, y=None):
    print("tracing", x, y)
    return x


describe(tf.constant([1, 2]))
describe(np.array([3, 4], np.int32))
describe([tf.constant(1.0), tf.constant(2.0)], y=tf.ones([2, 2]))
describe({"a": tf.constant(1), "b": 2})
describe({"b": 2, "a": tf.constant(5)})
describe("text", 1.5)
describe(True)
describe(1)


@tf.function
def read(variable):
    print("tracing a variable")
    return variable + 1


first, second = tf.Variable(1.0), tf.Variable(5.0)
print(read(first).numpy(), read(first).numpy())
first.assign(2.0)
print(read(first).numpy())


@tf.function
def constant_value():
    return tf.constant(1.0).numpy()


try:
    constant_value()
except AttributeError as error:
    print("AttributeError")
