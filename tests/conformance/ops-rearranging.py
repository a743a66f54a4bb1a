# tpulab: target=cpu
import tensorflow as tf

x = tf.constant([[1, 2, 3], [4, 5, 6]])
print(tf.roll(x, 1, axis=1), tf.roll(x, [1, -1], [0, 1]))
print(tf.repeat(x, 2), tf.repeat(x, [1, 2], axis=0), tf.repeat("a", 2))
print(tf.pad(x, [[1, 0], [0, 2]], "REFLECT"), tf.pad(x, [[1, 0], [2, 0]], mode="SYMMETRIC"))
print(tf.meshgrid([1, 2], [3, 4, 5]), tf.meshgrid([1, 2], [3], indexing="ij"))
print(tf.reverse_sequence(x, [2, 3], seq_axis=1), tf.strided_slice(x, [0, 0], [2, 3], [1, 2]))
print(tf.eye(2, batch_shape=[1]), tf.linspace([0.0, 5.0], [1.0, 7.0], 3), tf.split(x, tf.constant([1, 2]), axis=1))
print(tf.bitcast(tf.constant(1.0), tf.int32), tf.saturate_cast([-5.0, 300.0], tf.uint8))
print(tf.broadcast_static_shape(tf.TensorShape([2, 1]), tf.TensorShape([3])), tf.constant([1, 2], shape=[2, 1]))


def pad_to_five(row):
    size = tf.shape(row)[0]
    return tf.pad(tf.slice(row, [1], [size - 1]), [[0, 6 - size]])


print([row.numpy() for row in tf.data.Dataset.range(2, 4).map(tf.range).map(pad_to_five)])
