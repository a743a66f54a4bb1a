# tpulab: target=cpu
import tensorflow as tf

sentences = [[0], [1, 2, 3, 4], [5, 6, 7], [7, 8, 9, 10, 11], [13, 14, 15, 16, 17, 18, 19, 20], [21, 22]]
ds = tf.data.Dataset.from_generator(lambda: sentences, tf.int64, output_shapes=[None])
buckets = ds.bucket_by_sequence_length(lambda x: tf.shape(x)[0], bucket_boundaries=[3, 5], bucket_batch_sizes=[2, 2, 2])
print(buckets.element_spec)
for batch in buckets.as_numpy_iterator():
    print(batch)
for batch in ds.bucket_by_sequence_length(lambda x: tf.shape(x)[0], [4, 9], [2, 3, 2], pad_to_bucket_boundary=True, padding_values=tf.constant(-1, tf.int64)):
    print(batch.numpy())

steps = tf.data.Dataset.range(1, 5, output_type=tf.int32).map(lambda n: {"ids": tf.fill([n], n), "size": n})
for batch in steps.padded_batch(2, padded_shapes={"size": [], "ids": [None]}):
    print(batch["ids"].numpy().tolist(), batch["size"].numpy())
try:
    next(iter(ds.padded_batch(2, padded_shapes=[2])))
except tf.errors.OpError as e:
    print(type(e).__name__)
