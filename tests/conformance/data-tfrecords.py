# tpulab: target=cpu
import os
import tempfile

import numpy as np
import tensorflow as tf


def example(i):
    return tf.train.Example(features=tf.train.Features(feature={
        "id": tf.train.Feature(int64_list=tf.train.Int64List(value=[i])),
        "point": tf.train.Feature(float_list=tf.train.FloatList(value=np.array([i, 0.1]))),
        "tokens": tf.train.Feature(int64_list=tf.train.Int64List(value=range(i + 1))),
        "image": tf.train.Feature(bytes_list=tf.train.BytesList(value=[np.full(4, i, np.uint8).tobytes()])),
    }))


path = os.path.join(tempfile.mkdtemp(), "train.tfrec")
with tf.io.TFRecordWriter(path) as writer:
    for i in range(3):
        writer.write(example(i).SerializeToString())
print(os.path.getsize(path))

schema = {
    "id": tf.io.FixedLenFeature([], tf.int64),
    "point": tf.io.FixedLenFeature([2], tf.float32),
    "tokens": tf.io.VarLenFeature(tf.int64),
    "image": tf.io.FixedLenFeature([], tf.string),
    "weight": tf.io.FixedLenFeature([], tf.float32, default_value=1.0),
}


def parse(record):
    row = tf.io.parse_single_example(record, schema)
    image = tf.reshape(tf.io.decode_raw(row["image"], tf.uint8), [2, 2])
    return image, row["id"], row["point"] * row["weight"], tf.sparse.to_dense(row["tokens"])


records = tf.data.TFRecordDataset([path])
print(records.map(parse).element_spec)
for batch in records.map(parse).padded_batch(3):
    print(*[part.numpy().tolist() for part in batch])
print(tf.io.parse_example(next(iter(records.batch(2))), schema))
try:
    tf.io.parse_single_example(next(iter(records)), {"label": tf.io.FixedLenFeature([], tf.int64)})
except tf.errors.InvalidArgumentError:
    print("label is required")
