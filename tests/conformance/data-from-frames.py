# tpulab: target=cpu
import pandas as pd
import tensorflow as tf

frame = pd.DataFrame({"age": [30, 40, 50, 60], "fare": [1.5, 2.5, 3.5, 4.5], "city": ["a", "b", "a", "c"], "label": [0, 1, 1, 0]})
labels = frame.pop("label")
ds = tf.data.Dataset.from_tensor_slices((dict(frame), labels)).batch(3)
for features, label in ds.take(1):
    for key, value in features.items():
        print(f"  {key!r:8s}: {value}")
    print("label:", label)
numeric = tf.data.Dataset.from_tensor_slices((frame[["age", "fare"]].values, labels.values))
print(numeric.element_spec)


def pack(features, label):
    return tf.stack([tf.cast(features[name], tf.float32) for name in ("age", "fare")], axis=-1), label


print(next(iter(ds.map(pack))))
print(tf.convert_to_tensor(frame[["age", "fare"]]))
