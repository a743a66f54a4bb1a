# tpulab: target=cpu
import numpy as np
import tensorflow as tf


@tf.function(input_signature=(tf.TensorSpec(shape=[None], dtype=tf.int32),))
def next_collatz(x):
    print("Tracing with", x)
    return tf.where(x % 2 == 0, x // 2, 3 * x + 1)


print(next_collatz(tf.constant([1, 2])))
print(next_collatz([3, 4, 5]))
for wrong in (tf.constant([[1, 2]]), tf.constant([1.0])):
    try:
        next_collatz(wrong)
    except (TypeError, ValueError) as error:
        print(type(error).__name__)


@tf.function(input_signature=[{"x": tf.TensorSpec([None, 2]), "scale": tf.TensorSpec([])}])
def scaled(batch):
    print("rows:", batch["x"].shape[0])
    return batch["x"] * batch["scale"] / float(len(batch["x"]))


print(scaled({"scale": 2.0, "x": np.ones((2, 2), np.float32)}).numpy())
print(scaled({"x": [[1.0, 2.0]], "scale": tf.constant(3.0)}).numpy())


class Doubler(tf.Module):
    @tf.function(input_signature=[tf.TensorSpec(None, tf.float32)])
    def __call__(self, x):
        print(x, x.shape)
        return x * 2


doubler = Doubler()
print(doubler(1.0), doubler([[1.0]]), next_collatz.input_signature)
