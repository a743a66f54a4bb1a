# tpulab: target=cpu
import tensorflow as tf

leaked = None


@tf.function
def leaky(a):
    global leaked
    leaked = a + 1
    return a + 2


@tf.function
def captures(b):
    return b + leaked


@tf.function
def factorial(n):
    return n * factorial(n - 1) if n > 1 else 1


print(leaky(tf.constant(1)), leaked)
for attempt in (lambda: leaked.numpy(), lambda: leaked + 1, lambda: captures(tf.constant(2))):
    try:
        attempt()
    except (AttributeError, TypeError) as error:
        print(type(error).__name__)
print(factorial(5))
offset = 1
add = tf.function(lambda x: x + offset)
print(add(tf.constant(1)))
offset = 100
print(add(tf.constant(1)))
