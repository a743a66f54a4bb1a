# tpulab: target=cpu
import tensorflow as tf

x = tf.reshape(tf.range(12), [3, 4])
print(tf.gather_nd(x, [[0, 1], [2, 3]]), tf.gather_nd(x, [[1]]), tf.gather_nd(x, [[1], [0], [3]], batch_dims=1))
print(tf.gather(x, [3, 0], axis=1), tf.gather(x, [[0], [1], [2]], batch_dims=1), tf.gather(x, [1, 0, 3], axis=1, batch_dims=1))
print(tf.scatter_nd([[1], [3], [1]], [9, 10, 11], [5]))
print(tf.tensor_scatter_nd_update(x, [[0, 0], [2, 2]], [-1, -2]), tf.tensor_scatter_nd_add(x, [[1]], [[1, 1, 1, 1]]))
print(tf.boolean_mask(x, x % 5 == 0), x[x > 9], tf.where(x > 9), tf.boolean_mask(x, [True, False, True, False], axis=1))
data = tf.constant([1.0, 2.0, 3.0, 4.0])
print(tf.math.segment_sum(data, [0, 0, 2, 2]), tf.math.segment_max(data, [0, 0, 2, 2]), tf.math.segment_mean(data, [0, 0, 0, 1]))
print(tf.math.unsorted_segment_sum(data, [1, 0, 1, -1], 3), tf.math.unsorted_segment_mean(data, [1, 0, 1, 0], 2))
print(tf.math.bincount([1, 1, 3]), tf.math.confusion_matrix([0, 1, 2, 2], [0, 2, 2, 2]))
for mistake in [lambda: tf.gather(x, [3]), lambda: tf.gather_nd(x, [[0, 4]]), lambda: x[5], lambda: x[[0, 1]], lambda: x[0.5]]:
    try:
        print(mistake())
    except Exception as e:
        print(type(e).__name__)
