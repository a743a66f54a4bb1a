# tpulab: target=cpu
import numpy as np
import tensorflow as tf

a, b = tf.Variable(2.0, name="a"), tf.Variable(3.0, name="b")
frozen = tf.Variable(4.0, trainable=False)
with tf.GradientTape() as tape:
    square = a**2
    with tape.stop_recording():
        cube = b**3
    total = square + cube + frozen
print([v.name for v in tape.watched_variables()], tape.gradient(total, {"a": a, "b": b, "frozen": frozen}))

with tf.GradientTape(watch_accessed_variables=False) as tape:
    tape.watch(b)
    junk = a * b
    tape.reset()
    tape.watch(b)
    total = a * b * b
print(tape.gradient(total, [a, b], unconnected_gradients=tf.UnconnectedGradients.ZERO))

count = tf.constant(3)
with tf.GradientTape(persistent=True) as tape:
    through_numpy = tf.constant(np.square(a.numpy()))
    through_ints = tf.cast(tf.cast(a, tf.int32), tf.float32)
    b.assign_add(a)
    through_state = b * 1
print([tape.gradient(y, a) for y in (through_numpy, through_ints, through_state)], tape.gradient(through_state, count))
for mistake in [lambda: tape.watch(np.ones(2)), lambda: tape.gradient(None, a), lambda: tape.gradient(through_state, 1.0)]:
    try:
        mistake()
    except Exception as e:
        print(type(e).__name__)
