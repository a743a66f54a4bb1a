# tpulab: target=cpu
import tensorflow as tf


@tf.function
def take_two(iterator):
    print("tracing")
    return next(iterator) + iterator.get_next()


@tf.function
def drain(iterator):
    total = tf.constant(0, tf.int64)
    for value in iterator:
        total += value
    return total


@tf.function
def stuck(iterator):
    return next(iterator)


dataset = tf.data.Dataset.range(5)
iterator = iter(dataset)
print(take_two(iterator), take_two(iterator), take_two(iter(dataset)))
try:
    take_two(iterator)
except tf.errors.OutOfRangeError:
    print("out of range")
iterator = iter(dataset)
print(next(iterator), drain(iterator), drain(iterator))
optional = iterator.get_next_as_optional()
print(optional.has_value(), iter(dataset).get_next_as_optional().get_value(), next(iterator, "done"))
plain = iter([1, 2, 3])
print(stuck(plain), stuck(plain))
