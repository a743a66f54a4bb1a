# tpulab: target=cpu
import tensorflow as tf


@tf.function
def fibonacci(n):
    items = tf.TensorArray(tf.int32, size=0, dynamic_size=True)
    a, b = 0, 1
    for i in tf.range(n):
        items = items.write(i, a)
        a, b = b, a + b
    return items.stack()


@tf.function
def dynamic_rnn(inputs, state):
    inputs = tf.transpose(inputs, [1, 0, 2])
    steps = inputs.shape[0]
    states = tf.TensorArray(tf.float32, size=steps)
    for i in tf.range(steps):
        state = tf.tanh(inputs[i] + state)
        states = states.write(i, state)
    print(states.stack().shape)
    return tf.transpose(states.stack(), [1, 0, 2])


print(fibonacci(tf.constant(8)), fibonacci(tf.constant(0)))
print(dynamic_rnn(tf.reshape(tf.range(12.0), [2, 3, 2]) / 10, tf.zeros([2, 2])).numpy())

array = tf.TensorArray(tf.float32, size=3, clear_after_read=False)
array = array.write(0, [1.0, 2.0]).write(2, [5.0, 6.0])
print(array.read(2), array.size(), array.stack().numpy(), array.concat().numpy())
print(tf.TensorArray(tf.int32, size=3).unstack([7, 8, 9]).gather([2, 0]))
