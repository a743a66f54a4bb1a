# tpulab: target=cpu
import tensorflow as tf

ds = tf.data.Dataset.from_tensor_slices(([1, 2, 3, 4], [0.5, 1.5, 2.5, 3.5]))
print(ds)
print(ds.shuffle(4))
print(ds.batch(2))
print(ds.batch(2).prefetch(tf.data.AUTOTUNE))
print(ds.map(lambda a, b: b))
print(ds.map(lambda a, b: {"a": a}, num_parallel_calls=tf.data.AUTOTUNE))
numbers = tf.data.Dataset.range(6)
for derived in [numbers, numbers.take(2), numbers.skip(2), numbers.repeat(2), numbers.cache(), numbers.shard(4, 1),
                numbers.filter(lambda x: x > 1), numbers.enumerate(), numbers.concatenate(numbers), numbers.window(4),
                numbers.batch(2, drop_remainder=True).unbatch(), numbers.batch(4).unbatch(), numbers.batch(2).rebatch(3),
                numbers.with_options(tf.data.Options()), numbers.scan(0, lambda s, x: (s, x))]:
    print(derived, int(derived.cardinality()))
print(tf.data.Dataset.from_tensors([1, 2]), isinstance(ds, tf.data.Dataset))
