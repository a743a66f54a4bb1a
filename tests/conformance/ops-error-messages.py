# tpulab: target=cpu
import tensorflow as tf

a, b = tf.ones([2, 3]), tf.ones([4])
mistakes = [
    lambda: a + b,
    lambda: a + tf.ones([2, 3], tf.int32),
    lambda: a @ a,
    lambda: tf.reshape(a, [4, 2]),
    lambda: tf.reshape(a, [4, -1]),
    lambda: tf.concat([a, tf.ones([2, 2])], 0),
    lambda: tf.stack([a, b]),
    lambda: tf.reduce_sum(a, axis=2),
    lambda: tf.squeeze(a, 0),
    lambda: tf.split(b, 3),
    lambda: tf.gather(b, [7]),
    lambda: a[2],
    lambda: tf.sqrt(tf.constant(4)),
    lambda: tf.constant(1.5, tf.int32),
    lambda: tf.constant([1, 2]) * 0.5,
    lambda: tf.constant([1, "a"]),
    lambda: tf.constant([1, 2, 3], shape=[2, 2]),
    lambda: tf.constant(1) / tf.constant(2.0),
    lambda: float(b),
    lambda: a.reshape(6),
    lambda: a.T,
    lambda: a.sum(),
    lambda: {a: 1},
]
for mistake in mistakes:
    try:
        mistake()
    except Exception as e:
        print(type(e).__name__, e)
