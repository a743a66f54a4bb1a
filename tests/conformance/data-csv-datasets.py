# tpulab: target=cpu
import os

import tensorflow as tf

with open("pets.csv", "w") as f:
    f.write("name,age,weight,adopted\nrex,3,20.5,1\ntom,,4,0\nkit,1,0.5,1\n")

ds = tf.data.experimental.make_csv_dataset("pets.csv", batch_size=2, label_name="adopted", num_epochs=1, shuffle=False)
for features, label in ds:
    for key, value in features.items():
        print(f"{key:8s}: {value}", value.dtype.name)
    print(label)
for row in tf.data.experimental.CsvDataset("pets.csv", [tf.string, -1], header=True, select_cols=[0, 1]):
    print([column.numpy() for column in row])
print(tf.constant([1, 2]) == [1, 2, 3], tf.dynamic_stitch([[0, 2], [1]], [[7, 9], [8]]))
os.remove("pets.csv")
