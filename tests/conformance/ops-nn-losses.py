# tpulab: target=cpu
import tensorflow as tf

logits = tf.constant([[2.0, -1.0, 0.5], [0.0, 1.0, 3.0]])
labels = tf.constant([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]])
print(tf.nn.softmax_cross_entropy_with_logits(labels, logits), tf.nn.sparse_softmax_cross_entropy_with_logits([0, 2], logits))
print(tf.nn.weighted_cross_entropy_with_logits(labels, logits, 2.0), tf.nn.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits))
for activation in [tf.nn.elu, tf.nn.selu, tf.nn.gelu, tf.nn.silu, tf.nn.relu6, tf.nn.softsign, tf.nn.leaky_relu]:
    print(activation(logits[0]).numpy())
print(tf.nn.gelu(logits, approximate=True), tf.nn.elu(features=logits))
mean, variance = tf.nn.moments(logits, axes=[0])
print(tf.nn.batch_normalization(logits, mean, variance, None, 2.0, 1e-3))
print(tf.nn.embedding_lookup(logits, [1, 1], max_norm=1.0), tf.nn.l2_normalize(logits, axis=1), tf.nn.bias_add(logits, [1.0, 2.0, 3.0]))
dropped = tf.nn.dropout(tf.ones([50, 4]), 0.5, noise_shape=[50, 1])
print(sorted(set(tf.reduce_sum(dropped, 1).numpy().tolist())))
