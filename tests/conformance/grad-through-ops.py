# tpulab: target=cpu
import tensorflow as tf

x = tf.constant([[0.9, 0.2], [0.4, 0.7]])
functions = {
    "sort": lambda: tf.sort(x)[:, 0],
    "top_k": lambda: tf.math.top_k(x).values,
    "gather_nd": lambda: tf.gather_nd(x, [[0, 1], [0, 1]]),
    "scatter": lambda: tf.tensor_scatter_nd_update(x, [[0, 0]], [x[1, 1]]),
    "repeat": lambda: tf.repeat(x, [1, 3], axis=0),
    "reflect": lambda: tf.pad(x, [[0, 1], [0, 0]], "REFLECT"),
    "cumprod": lambda: tf.math.cumprod(x, axis=1),
    "inv": lambda: tf.linalg.inv(x),
    "det": lambda: tf.linalg.det(x),
    "solve": lambda: tf.linalg.solve(x, x[:, :1] ** 2),
    "asin": lambda: tf.asin(x) + tf.cosh(x) + tf.atan2(x, 1 - x),
    "segments": lambda: tf.math.segment_max(tf.reshape(x, [4]), [0, 0, 1, 1]),
    "norm": lambda: tf.norm(x, ord=1, axis=0),
    "mask": lambda: tf.boolean_mask(x, x > 0.5),
}
for name, function in functions.items():
    with tf.GradientTape() as tape:
        tape.watch(x)
        loss = tf.reduce_sum(function() ** 2)
    print(name, tf.convert_to_tensor(tape.gradient(loss, x)).numpy().ravel())
