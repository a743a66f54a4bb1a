# tpulab: target=cpu
import tensorflow as tf

w, b, unused = tf.Variable([3.0, 4.0]), tf.Variable(12.0), tf.Variable(1.0)
with tf.GradientTape() as tape:
    loss = (tf.reduce_sum(w**2) + b**2) / 2
gradients = tape.gradient(loss, [w, b, unused])
print(gradients)
clipped, norm = tf.clip_by_global_norm(gradients, 6.5)
print(clipped, norm, tf.linalg.global_norm(clipped))
print(tf.clip_by_norm(gradients[0], 1.0), tf.clip_by_value(gradients[0], -3.5, 3.5))

x = tf.Variable([0.0, 4.0])
with tf.GradientTape(persistent=True) as tape:
    unsafe = tf.where(x > 0, tf.sqrt(x), 0.0)
    safe = tf.sqrt(tf.where(x > 0, x, 1.0))
print(tape.gradient(unsafe, x), tape.gradient(safe, x))
