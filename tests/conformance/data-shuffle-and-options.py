# tpulab: target=cpu
import tensorflow as tf

ds = tf.data.Dataset.range(20)


def order(dataset):
    return [int(x) for x in dataset]


print(order(ds.shuffle(20, seed=1)) == order(ds.shuffle(20, seed=1)))
fixed, fresh = ds.shuffle(20, reshuffle_each_iteration=False), ds.shuffle(ds.cardinality(), seed=3)
print(order(fixed) == order(fixed), order(fresh) == order(fresh), sorted(order(fresh)) == order(ds))
print(sorted(order(fixed.take(15)) + order(fixed.skip(15))) == order(ds))
print(order(ds.shuffle(1)) == order(ds))

options = tf.data.Options()
options.experimental_deterministic = False
options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.DATA
print(order(ds.with_options(options).take(3)))
evens = ds.filter(lambda x: x % 2 == 0)
print(int(evens.cardinality()), len(evens.apply(tf.data.experimental.assert_cardinality(10))))
print(order(tf.data.Dataset.from_tensor_slices(["1", "x", "3"]).map(tf.strings.to_number).ignore_errors()))
