# tpulab: target=cpu
import tensorflow as tf

v = tf.Variable([[1.0, 2.0], [3.0, 4.0]], name="weights")
print(v, v.name, v.shape, v.dtype)
print(v.assign_add([[1, 1], [1, 1]]))
v[0, 1].assign(42)
v[:, 0].assign([0.0, -1.0])
v.scatter_nd_update([[1, 1]], [7.0])
v.scatter_nd_add([[0]], [[0.5, 0.5]])
print(v.numpy(), tf.convert_to_tensor(v), tf.reshape(v, [4]), v.value())
copy = tf.Variable(v)
v.assign(2 * v)
print(copy.numpy(), v.numpy())
step = tf.Variable(0, trainable=False, dtype=tf.int64)
print(step.assign_add(1).numpy(), step.trainable, int(step), step)
print(tf.Variable(["a", "b"]), tf.Variable(True), {v.ref(): 1}[v.ref()])


def overwrite():
    v[0] = 1.0


for mistake in [lambda: step.assign(1.5), lambda: v.assign(tf.ones((2, 2), tf.float64)), lambda: v.assign_add([1.0]),
                overwrite, lambda: {v: 1}, lambda: tf.Variable(1) + 0.5]:
    try:
        mistake()
    except Exception as e:
        print(type(e).__name__)
