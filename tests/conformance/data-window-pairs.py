# tpulab: target=cpu
import numpy as np
import tensorflow as tf

ds = tf.data.Dataset.range(7)
for window in ds.window(3, shift=2):
    print([int(x) for x in window.as_numpy_iterator()])
for window in ds.window(3, shift=1, stride=2, drop_remainder=True):
    print([x.numpy().item() for x in window], len(window))

pairs = tf.data.Dataset.from_tensor_slices(([1, 2, 3, 4], [5.0, 6.0, 7.0, 8.0]))
windows = pairs.window(2, shift=1, drop_remainder=True)
for x, y in windows.flat_map(lambda a, b: tf.data.Dataset.zip((a.batch(2), b.batch(2)))):
    print(x.numpy(), y.numpy())
print(list(ds.window(3).map(lambda w: w.reduce(np.int64(0), lambda s, x: s + x)).as_numpy_iterator()))
grouped = ds.group_by_window(lambda x: x % 2, lambda key, group: group.batch(2), window_size=2)
print([batch.tolist() for batch in grouped.as_numpy_iterator()])
