# tpulab: target=cpu
import tensorflow as tf

dataset = tf.data.Dataset.from_tensor_slices((tf.range(10.0), tf.range(10))).batch(4)


@tf.function
def totals(dataset):
    total, count = 0.0, 0
    for x, y in dataset:
        print("traced once", x.shape, y.dtype)
        total += tf.reduce_sum(x)
        count += tf.shape(y)[0]
    return total, count


@tf.function
def first_large(dataset):
    found = tf.constant(-1, tf.int64)
    for step, (x, _) in enumerate(dataset):
        if tf.reduce_max(x) > 5:
            found = step
            break
    return found


@tf.function
def epochs(count, values):
    total = 0.0
    for _ in tf.range(count):
        for value in tf.data.Dataset.from_tensor_slices(values).map(lambda v: v * 2):
            total += value
    return total


@tf.function
def undefined(dataset):
    for x, _ in dataset:
        last = x
    return last


print(totals(dataset), totals(dataset))
print(first_large(dataset), epochs(tf.constant(3), tf.constant([1.0, 2.0])))
try:
    print(undefined(dataset))
except ValueError:
    print("ValueError")
