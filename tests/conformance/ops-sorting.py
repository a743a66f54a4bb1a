# tpulab: target=cpu
import tensorflow as tf

x = tf.constant([[3.0, 1.0, 2.0], [0.5, 9.0, 9.0]])
print(tf.sort(x), tf.sort(x, axis=0, direction="DESCENDING"), tf.argsort(x))
print(tf.math.top_k(x, k=2))
values, indices = tf.nn.top_k([1, 5, 3])
print(values, indices)
print(tf.math.in_top_k([2, 0], x, 2))
print(tf.unique([1, 1, 4, 2, 4]))
y, idx, counts = tf.unique_with_counts(["b", "a", "b"])
print(y, idx, counts)
print(tf.searchsorted([1.0, 3.0, 5.0], [3.0, 6.0]), tf.searchsorted([[1, 3, 5]], [[3]], side="right"))
print(tf.math.cumprod([1, 2, 3, 4]), tf.math.cumprod(x, axis=1, exclusive=True, reverse=True))
print(tf.histogram_fixed_width([-1.0, 0.0, 1.5, 2.0, 5.0], [0.0, 5.0], nbins=5))
print(tf.dynamic_partition([10, 20, 30], [1, 0, 1], 2))
