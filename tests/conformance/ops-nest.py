# tpulab: target=cpu
import tensorflow as tf

batch = {"b": (tf.constant(1), [2, 3]), "a": tf.ones(2)}
flat = tf.nest.flatten(batch)
print(flat)
print(tf.nest.pack_sequence_as(batch, ["w", "x", "y", "z"]))
print(tf.nest.map_structure(lambda x, y: x + y, {"p": 1, "q": (2, 3)}, {"q": (20, 30), "p": 10}))
print(tf.nest.is_nested(batch), tf.nest.is_nested(flat[0]), tf.nest.flatten(5))
try:
    tf.nest.assert_same_structure((1, 2), (1, (2, 3)))
except ValueError:
    print("they differ")
shape = tf.TensorShape([None, 3])
print(shape.is_compatible_with([2, 3]), shape.merge_with([2, None]), shape.rank, shape[1:], list(shape))
spec = tf.TensorSpec.from_tensor(flat[0])
print(spec, spec.is_compatible_with(tf.zeros(2)), tf.get_static_value(flat[0]), flat[0].device)
