# tpulab: target=cpu
import tensorflow as tf

digits = tf.ragged.constant([[3, 1, 4, 1], [], [5, 9, 2], [6]])
print(digits, digits.shape, digits.dtype)
print(digits[0], digits[:, :2], digits[2:], digits[2, 1])
print(digits + 3, digits * digits, tf.square(digits), digits > 3)
print(tf.reduce_sum(digits, axis=1), tf.reduce_mean(digits, axis=1), tf.reduce_max(digits), tf.reduce_sum(digits, axis=0))
print(digits.to_tensor(), digits.to_tensor(default_value=-1, shape=[None, 2]))
print(digits.to_list(), digits.row_lengths(), digits.row_splits, digits.values, digits.bounding_shape())
print(tf.concat([digits, [[5, 3]]], axis=0), tf.concat([digits, digits], axis=1))
print(tf.RaggedTensor.from_row_lengths([0.5, 1.0, 2.5], [2, 1]))
print(tf.RaggedTensor.from_value_rowids([1, 2, 3], [0, 0, 2]))
print(tf.RaggedTensor.from_tensor([[1, 3, -1], [2, -1, -1]], padding=-1))
print(tf.ragged.range([2, 3]), tf.ragged.map_flat_values(lambda x: x * 2, digits))
print(tf.ragged.constant([[["a"], ["b", "c"]], [[]]]), tf.gather([10, 20, 30], tf.ragged.constant([[2], [0, 1]])))
sparse = tf.sparse.SparseTensor(indices=[[0, 0], [1, 2]], values=[1, 2], dense_shape=[2, 3])
print(sparse, tf.sparse.to_dense(sparse))
try:
    tf.constant([[1, 2], [3]])
except ValueError as e:
    print(e)
