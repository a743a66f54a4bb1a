# tpulab: target=cpu
import tensorflow as tf

x = tf.constant([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
numbers = tf.constant([1, 2, 3, 4])


def everything(x, numbers):
    return [
        tf.map_fn(lambda row: row * tf.reduce_sum(row), x),
        tf.map_fn(lambda pair: pair[0] * pair[1], (numbers, numbers), fn_output_signature=tf.int32),
        tf.map_fn(lambda n: tf.cast(n, tf.float32) / 2, numbers, fn_output_signature=tf.float32),
        tf.vectorized_map(lambda row: tf.reduce_max(row), x),
        tf.scan(lambda total, n: total + n, numbers),
        tf.scan(lambda total, n: total * n, numbers, initializer=2, reverse=True),
        tf.scan(lambda pair, _: (pair[1], pair[0] + pair[1]), numbers, (0, 1))[1],
        tf.foldl(lambda total, n: total * 10 + n, numbers),
        tf.foldr(lambda total, n: total * 10 + n, numbers, initializer=9),
    ]


def slope(x):
    with tf.GradientTape() as tape:
        tape.watch(x)
        loss = tf.reduce_sum(tf.scan(lambda state, row: state * row, tf.map_fn(tf.sin, x)))
    return tape.gradient(loss, x)


open_ended = [tf.TensorSpec([None, 2]), tf.TensorSpec([None], tf.int32)]
for function in (everything, tf.function(everything), tf.function(everything, input_signature=open_ended)):
    print([result.numpy().tolist() for result in function(x, numbers)])
print(slope(x).numpy(), tf.function(slope)(x).numpy())
