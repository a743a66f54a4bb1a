# tpulab: target=cpu
import tensorflow as tf

initializer = tf.lookup.KeyValueTensorInitializer(["cat", "dog"], tf.constant([0, 1], tf.int64))
table = tf.lookup.StaticHashTable(initializer, default_value=-1)
print(table.lookup(tf.constant([["dog", "owl"]])), table[tf.constant("cat")], table.size())
print(list(tf.data.Dataset.from_tensor_slices(["cat", "emu"]).map(table.lookup).as_numpy_iterator()))
print(table.lookup(tf.strings.split(["cat dog", "emu"])))
vocabulary = tf.lookup.StaticVocabularyTable(initializer, num_oov_buckets=5)
print(vocabulary.lookup(tf.constant(["dog", "owl", "emu"])), vocabulary.size())
names = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer([1, 2], ["one", "two"]), "?")
print(names.lookup(tf.constant([2, 3])))
try:
    table.lookup(tf.constant([1]))
except TypeError:
    print("the keys are strings")
