# tpulab: target=cpu
import numpy as np
import tensorflow as tf

text = "to be or not to be that is the question"
vocab = sorted(set(text))
char_to_id = {c: i for i, c in enumerate(vocab)}
ids = np.array([char_to_id[c] for c in text])

sequences = tf.data.Dataset.from_tensor_slices(ids).batch(8, drop_remainder=True)
dataset = sequences.map(lambda chunk: (chunk[:-1], chunk[1:]))
for source, target in dataset.take(2):
    print(repr("".join(vocab[i] for i in source.numpy())), repr("".join(vocab[int(i)] for i in target)))
dataset = dataset.batch(2, drop_remainder=True).prefetch(tf.data.experimental.AUTOTUNE)
print(dataset, len(dataset), tf.data.experimental.cardinality(dataset).numpy())
inputs, targets = next(iter(dataset))
print(tf.one_hot(inputs, len(vocab)).shape, targets.dtype)
print(np.concatenate([y for x, y in dataset]).shape, tf.concat([x for x, _ in dataset], axis=0).shape)
print(dataset.as_numpy_iterator().next()[0])
