# tpulab: target=cpu
import numpy as np
import tensorflow as tf

ds = tf.data.Dataset.range(1, 6)
print(ds.reduce(np.int64(0), lambda total, x: total + x))
count, total = ds.reduce((0, 0.0), lambda s, x: (s[0] + 1, s[1] + tf.cast(x, tf.float32)))
print(count, total)
print(ds.batch(2).reduce(tf.zeros([0], tf.int64), lambda s, x: tf.concat([s, x], 0)))
running = ds.scan(tf.constant(0, tf.int64), lambda s, x: (s + x, s + x))
print([int(x) for x in running])
print([int(x) for x in ds.take_while(lambda x: x < 4)])
print([int(x) for x in ds.map(lambda x: x % 3).unique()])
print(ds.batch(5).get_single_element())
print([int(x) for x in tf.data.Dataset.counter(10, -2).take(3)])
print([int(x) for x in ds.shard(2, 1)], [b.numpy().tolist() for b in ds.batch(2).rebatch(3)])
try:
    ds.reduce(0, lambda total, x: total + x)
except TypeError:
    print("the state is int32")
