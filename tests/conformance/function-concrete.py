# tpulab: target=cpu
import tensorflow as tf


@tf.function
def double(a):
    print("Tracing with", a)
    return a + a


print(double(tf.constant(1)), double(tf.constant(1.5)), double(tf.constant("a")))
print(double.pretty_printed_concrete_signatures())
strings = double.get_concrete_function(tf.constant("a"))
print(strings(tf.constant("b")), strings(a=tf.constant("c")))
print(strings)
print(strings.structured_input_signature)
print(strings is double.get_concrete_function(tf.TensorSpec([], tf.string)))
try:
    strings(tf.constant(1))
except tf.errors.InvalidArgumentError:
    print("wrong dtype")


@tf.function
def power(a, b):
    return a**b


square = power.get_concrete_function(a=tf.TensorSpec(None, tf.float32), b=2)
print(square)
print(square(tf.constant(10.0)), square(tf.constant([3.0]), b=2))
try:
    square(tf.constant(10.0), b=3)
except TypeError:
    print("wrong constant")
print(power(tf.constant([1.0, 2.0]), 2), power.experimental_get_tracing_count())
