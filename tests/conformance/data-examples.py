# tpulab: target=cpu
import tensorflow as tf

example = tf.train.Example(features=tf.train.Features(feature={
    "name": tf.train.Feature(bytes_list=tf.train.BytesList(value=["goat".encode()])),
    "size": tf.train.Feature(float_list=tf.train.FloatList(value=[0.9876, 2.0])),
    "wild": tf.train.Feature(int64_list=tf.train.Int64List(value=[True, -3])),
}))
copy = tf.train.Example.FromString(example.SerializeToString())
print(tf.train.Features(feature={"name": copy.features.feature["name"]}), copy.features.feature["size"])
for name, feature in sorted(copy.features.feature.items()):
    kind = feature.WhichOneof("kind")
    print(name, kind, list(getattr(feature, kind).value))
print(example.features.feature["size"].SerializeToString())

packed = tf.io.serialize_tensor(tf.constant([[1.0, 2.0]]))
print(packed)
print(tf.io.parse_tensor(packed, tf.float32))
try:
    tf.train.BytesList(value=["text"])
except TypeError:
    print("bytes, not str")
