# tpulab: target=cpu
import tensorflow as tf


@tf.function
def square_root(a, tolerance=1e-6):
    x = a / 2
    steps = tf.constant(0)
    while tf.abs(x * x - a) > tolerance * a and steps < 50:
        x = (x + a / x) / 2
        steps += 1
    return {"root": x, "steps": steps}


for value in (2.0, 81.0):
    result = square_root(tf.constant(value))
    print(f"{result['root']:.4f} after {result['steps']} steps")

a = tf.Variable(9.0)
with tf.GradientTape() as tape:
    root = square_root(a)["root"]
print(tape.gradient(root, a).numpy())


@tf.function
def shrink(x):
    while tf.reduce_sum(x) > 1:
        x = tf.tanh(x)
    return x


print(shrink(tf.constant([0.9, 0.5, 0.3])).numpy())
print(square_root.python_function(tf.constant(4.0)))
