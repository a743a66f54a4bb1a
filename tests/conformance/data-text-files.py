# tpulab: target=cpu
import os
import tempfile

import tensorflow as tf

folder = tempfile.mkdtemp()
for part in range(2):
    with open(os.path.join(folder, f"part{part}.csv"), "w") as f:
        f.write("name,age,score\n")
        f.write(f'"Lee, A",{30 + part},1.5\nBo,,{part}\n')

files = tf.data.Dataset.list_files(os.path.join(folder, "*.csv"), shuffle=False)
print(len(files), [os.path.basename(p.numpy().decode()) for p in files])
lines = files.interleave(lambda p: tf.data.TextLineDataset(p).skip(1), cycle_length=2)
print(list(lines.as_numpy_iterator()))
for name, age, score in lines.map(lambda line: tf.io.decode_csv(line, ["", -1, 0.0])).batch(4):
    print(name, age, score)
print(sum(1 for _ in tf.data.TextLineDataset(sorted(tf.io.gfile.glob(folder + "/part*")))))
print(tf.io.read_file(os.path.join(folder, "part0.csv")))
tf.io.write_file(folder + "/notes/a.txt", "hello")
print(sorted(tf.io.gfile.listdir(folder)), tf.io.gfile.exists(folder + "/b"), tf.io.gfile.isdir(folder))
with tf.io.gfile.GFile(folder + "/notes/a.txt") as f:
    print(f.read())
try:
    tf.io.read_file(folder + "/missing.txt")
except tf.errors.NotFoundError:
    print("no such file")
