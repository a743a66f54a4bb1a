# tpulab: target=cpu
import numpy as np
import tensorflow as tf

a = tf.constant([[4.0, 1.0], [2.0, 3.0]])
b = tf.constant([[1.0], [2.0]])
print(tf.linalg.inv(a), tf.linalg.det(a), tf.linalg.solve(a, b), tf.linalg.trace(a))
print(tf.linalg.cholesky(a @ tf.transpose(a)), tf.linalg.matrix_transpose(a), tf.linalg.lstsq(a, b))
print(tf.linalg.diag([1, 2]), tf.linalg.diag_part(a), tf.linalg.set_diag(a, [0.0, 0.0]))
print(1 - tf.linalg.band_part(tf.ones((3, 3)), -1, 0))
print(tf.norm(a), tf.norm(a, ord=1, axis=1), tf.norm(a, ord=np.inf), tf.linalg.normalize(a, axis=1))
print(tf.tensordot(a, b, 1), tf.tensordot([1, 2], [3, 4], axes=0), tf.tensordot(a, a, [[0], [0]]))
print(tf.linalg.cross([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]), tf.matmul(a, a, adjoint_b=True))
print(tf.linalg.eigvalsh(a + tf.transpose(a)), tf.linalg.svd(a, compute_uv=False))
for mistake in [lambda: tf.linalg.inv(tf.ones((2, 2))), lambda: tf.matmul(b, a), lambda: tf.matmul([1.0, 2.0], a)]:
    try:
        mistake()
    except tf.errors.InvalidArgumentError:
        print("invalid")
