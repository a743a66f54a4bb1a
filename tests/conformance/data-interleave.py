# tpulab: target=cpu
import tensorflow as tf

ds = tf.data.Dataset.range(1, 6)
repeated = ds.interleave(lambda x: tf.data.Dataset.from_tensors(x).repeat(6), cycle_length=2, block_length=4)
print([int(x) for x in repeated])
print([int(x) for x in ds.interleave(lambda x: tf.data.Dataset.range(x), cycle_length=3)])
print([int(x) for x in ds.flat_map(lambda x: tf.data.Dataset.from_tensors(x).repeat(x))])
print([int(x) for x in ds.take(2).flat_map(lambda x: tf.data.Dataset.range(3).map(lambda y: x * 10 + y))])

rows = tf.data.Dataset.from_tensor_slices([[1, 2, 3], [4, 5, 6]])
print(list(rows.flat_map(tf.data.Dataset.from_tensor_slices).as_numpy_iterator()))
choices = tf.data.Dataset.range(2).repeat(3)
words = [tf.data.Dataset.from_tensors("a").repeat(), tf.data.Dataset.from_tensors("b").repeat()]
print(list(tf.data.Dataset.choose_from_datasets(words, choices).as_numpy_iterator()))
print(sorted(int(x) for x in tf.data.Dataset.sample_from_datasets([ds, ds.map(lambda x: -x)], [0.3, 0.7])))
