# tpulab: target=cpu
import os

import tensorflow as tf

reviews = ["Great movie!<br />Loved it.", "Not good, not bad", "AWFUL"]
ds = tf.data.Dataset.from_tensor_slices((reviews, [1, 0, 0]))


def tokenize(text, label):
    text = tf.strings.regex_replace(tf.strings.lower(text), "<br />", " ")
    text = tf.strings.regex_replace(text, r"[[:punct:]]", "")
    return tf.strings.split(text), label


tokens = ds.map(tokenize)
vocabulary = sorted({word for words, _ in tokens.as_numpy_iterator() for word in words})
print(vocabulary)
table = tf.lookup.StaticVocabularyTable(
    tf.lookup.KeyValueTensorInitializer(tf.constant(vocabulary), tf.range(len(vocabulary), dtype=tf.int64)), 1)
encoded = tokens.map(lambda words, label: (table.lookup(words) + 1, label)).filter(lambda ids, _: tf.size(ids) > 1)
for ids, label in encoded.padded_batch(2):
    print(ids, label, tf.math.not_equal(ids, 0).numpy().sum())
paths = tf.data.Dataset.from_tensor_slices(["data/cats/1.jpg", "data/dogs/2.jpg"])
print([int(y) for y in paths.map(lambda p: tf.argmax(tf.strings.split(p, os.sep)[-2] == ["cats", "dogs"]))])
