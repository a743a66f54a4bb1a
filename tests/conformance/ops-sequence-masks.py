# tpulab: target=cpu
import numpy as np
import tensorflow as tf

lengths = tf.constant([3, 1, 2])
mask = tf.sequence_mask(lengths, 4, dtype=tf.float32)
values = tf.reshape(tf.range(12.0), (3, 4))
print(mask, tf.reduce_sum(values * mask, 1) / tf.cast(lengths, tf.float32))
print(tf.gather_nd(values, tf.stack([tf.range(3), lengths - 1], axis=1)))
print(tf.tile(lengths[:, None], [1, 2]), tf.unstack(values, axis=1)[0], tf.reverse(values, axis=[-1])[0])
positions = tf.range(3, dtype=tf.float32)[:, tf.newaxis] / tf.pow(10000.0, tf.range(0, 4, 2, dtype=tf.float32) / 4)
print(tf.concat([tf.sin(positions), tf.cos(positions)], axis=-1))
print(tf.one_hot([0, 2, -1], 3, on_value=0.9, off_value=0.05), tf.cumsum(lengths, exclusive=True))
print(tf.where(mask > 0, values, -np.inf)[1], tf.maximum(values[0], 2), tf.math.sign(values[0] - 1))
print(tf.pad([[1, 2]], [[0, 0], [1, 1]], constant_values=9), tf.squeeze(tf.ones([1, 2, 1]), axis=[0, 2]))
print(tf.argsort(lengths, direction="DESCENDING"), tf.identity(lengths), tf.math.floor(2.5), tf.logical_and(True, mask[1] > 0))
