# tpulab: target=cpu
import tensorflow as tf

columns = {"size": [1.0, 2.0, 3.0], "kind": ["a", "b", "c"]}
ds = tf.data.Dataset.from_tensor_slices((columns, [0, 1, 0]))
print(ds.element_spec)
print(next(iter(ds)))
print(list(ds.batch(2).as_numpy_iterator()))
print(ds.map(lambda row, y: (row["size"], [y, y])).element_spec)
for index, (row, label) in ds.enumerate(start=5).skip(1):
    print(index.numpy(), row["kind"].numpy(), label.numpy())
zipped = tf.data.Dataset.zip({"n": tf.data.Dataset.range(9), "row": ds})
print(len(zipped), zipped.element_spec["n"])
print(ds.element_spec[1] == tf.TensorSpec([], tf.int32))
for mistake in [lambda: tf.data.Dataset.from_tensor_slices(([1, 2], [1, 2, 3])),
                lambda: tf.data.Dataset.from_tensor_slices([[1, 2], [3]]),
                lambda: ds.map(lambda row: row),
                lambda: ds.filter(lambda row, y: y),
                lambda: ds.concatenate(tf.data.Dataset.range(2)),
                lambda: ds[0]]:
    try:
        mistake()
    except Exception as e:
        print(type(e).__name__)
