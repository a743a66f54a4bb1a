# tpulab: target=cpu
import tensorflow as tf

table = tf.constant([[0.1, 0.7, 0.2, 0.0], [0.0, 0.1, 0.8, 0.1], [0.2, 0.1, 0.1, 0.6], [1.0, 0.0, 0.0, 0.0]])


@tf.function
def decode(start, limit):
    tokens = tf.TensorArray(dtype=tf.int64, size=0, dynamic_size=True)
    tokens = tokens.write(0, start)
    for i in tf.range(limit):
        last = tokens.stack()[-1]
        token = tf.argmax(table[last])
        tokens = tokens.write(i + 1, token)
        if token == 3:
            break
    return tokens.stack()


@tf.function
def accumulate(counter, values):
    for value in values:
        if value < 0:
            counter.assign(0)
        elif value % 2 == 0:
            counter.assign_add(value)
        else:
            pass
    return counter


print(decode(tf.constant(0, tf.int64), 10), decode(tf.constant(0, tf.int64), 1))
print(accumulate(tf.Variable(5), tf.constant([2, -1, 4, 3, 6])))
