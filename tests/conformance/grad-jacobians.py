# tpulab: target=cpu
import tensorflow as tf

x = tf.Variable([[1.0, 2.0], [3.0, 4.0]])
w = tf.Variable([0.5, -1.0])
with tf.GradientTape(persistent=True) as tape:
    y = tf.sin(x * w)
print(tape.jacobian(y, w), tape.batch_jacobian(y, x))
print([j.shape for j in tape.jacobian(y, [x, w])])
print(tape.gradient(y, w, output_gradients=tf.constant([[1.0, 0.0], [0.0, 2.0]])))

with tf.GradientTape() as outer:
    with tf.GradientTape() as inner:
        loss = w[0] ** 2 * w[1] + w[1] ** 3
    slope = inner.gradient(loss, w)
print(outer.jacobian(slope, w))
