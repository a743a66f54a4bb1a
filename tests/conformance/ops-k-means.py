# tpulab: target=cpu
import tensorflow as tf

points = tf.constant([[0.0, 0.1], [0.2, 0.0], [4.0, 4.2], [4.1, 3.9], [8.0, 0.0], [7.5, 0.5]])
centres = tf.Variable(tf.gather(points, [0, 1, 2]))
for _ in range(3):
    distances = tf.reduce_sum(tf.math.squared_difference(tf.expand_dims(points, 0), tf.expand_dims(centres, 1)), 2)
    nearest = tf.argmin(distances, 0)
    means = [tf.reduce_mean(tf.gather(points, tf.reshape(tf.where(tf.equal(nearest, c)), [-1])), axis=0) for c in range(3)]
    centres.assign(tf.stack(means))
print(nearest, centres.numpy())
print(tf.math.unsorted_segment_mean(points, nearest, 3).numpy())
print(tf.math.count_nonzero(nearest), tf.math.reduce_variance(points, 0), tf.math.top_k(-distances[:, 0], k=2).indices)
unit = tf.math.l2_normalize(points[2:], axis=1)
print(tf.matmul(unit, unit, transpose_b=True).numpy().round(2))
print(tf.reduce_any(tf.math.is_nan(unit)))
