# tpulab: target=cpu
import tensorflow as tf

tf.random.set_seed(7)
first = tf.random.normal([3])
tf.random.set_seed(7)
print(bool(tf.reduce_all(first == tf.random.normal([3]))))
print(tf.sort(tf.random.shuffle(tf.range(5))), tf.random.shuffle(tf.ones([2, 3])).shape)
print(tf.random.categorical([[0.0, -1e9], [-1e9, 5.0]], 3), tf.random.categorical([[0.0]], 1, dtype=tf.int32))
draws = [tf.random.stateless_uniform([4], seed=seed) for seed in ([1, 2], [1, 2], [1, 3])]
print(bool(tf.reduce_all(draws[0] == draws[1])), bool(tf.reduce_all(draws[0] == draws[2])))
print(round(float(tf.reduce_mean(tf.random.stateless_normal([4000], [0, 1], mean=3.0)))))
generator, twin = tf.random.Generator.from_seed(1), tf.random.Generator.from_seed(1)
print(bool(tf.reduce_all(generator.normal([2]) == twin.normal([2]))), generator.uniform([2, 2], 0, 5, tf.int32).shape)
print(bool(tf.reduce_all(generator.normal([2]) == generator.normal([2]))))
try:
    tf.random.uniform([2], dtype=tf.int32)
except ValueError:
    print("integers need a maxval")
