# tpulab: target=cpu
import numpy as np
import tensorflow as tf


def count(stop):
    print("starting", type(stop).__name__)
    for i in range(stop):
        yield {"x": np.full(2, i), "name": f"row {i}"}, i / 2


signature = ({"name": tf.TensorSpec((), tf.string), "x": tf.TensorSpec((2,), tf.float32)}, tf.TensorSpec((), tf.float32))
ds = tf.data.Dataset.from_generator(count, args=[3], output_signature=signature)
print(ds.element_spec)
for features, label in ds.repeat(2).batch(4):
    print(features["x"].numpy().tolist(), features["name"].numpy(), label.numpy())


def broken():
    yield 1
    raise KeyError("gone")


for source, spec in [(broken, tf.TensorSpec((), tf.int32)), (lambda: [[1, 2]], tf.TensorSpec((3,), tf.int32))]:
    try:
        for x in tf.data.Dataset.from_generator(source, output_signature=spec):
            print(x)
    except tf.errors.OpError as e:
        print(type(e).__name__)
try:
    len(ds)
except TypeError as e:
    print(e)
