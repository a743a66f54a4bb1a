# tpulab: target=cpu
import tensorflow as tf

tokens = tf.ragged.constant([[1, 2, 3], [4], [], [5, 6]])
ds = tf.data.Dataset.from_tensor_slices((tokens, [0, 1, 0, 1]))
print(ds.batch(2).element_spec)
for row, label in ds.take(2):
    print(row, label)
for batch, labels in ds.batch(2):
    print(batch, labels.numpy())
for padded in ds.batch(3).map(lambda x, y: x.to_tensor()):
    print(padded.numpy())
for batch in tf.data.Dataset.range(4).map(tf.range).ragged_batch(2):
    print(batch)
lines = tf.data.Dataset.from_tensor_slices(["a b", "c d e"])
for words in lines.map(tf.strings.split).padded_batch(2):
    print(words)
for words in lines.batch(2).map(tf.strings.split):
    print(words)
