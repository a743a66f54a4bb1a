# tpulab: target=cpu
import tensorflow as tf

table = tf.Variable(tf.reshape(tf.range(8.0), [4, 2]))
with tf.GradientTape() as tape:
    rows = tf.nn.embedding_lookup(table, [1, 3, 1])
    loss = tf.reduce_sum(rows * rows)
print(tf.convert_to_tensor(tape.gradient(loss, table)))

x = tf.Variable(2.0)
for epoch in range(2):
    with tf.GradientTape() as tape:
        y = x + 1
    print(type(x).__name__, ":", tape.gradient(y, x))
    x = x + 1

z = tf.constant([1.0, 2.0])
with tf.GradientTape() as outer:
    outer.watch(z)
    with tf.GradientTape() as inner:
        inner.watch(z)
        score = tf.reduce_sum(tf.nn.softplus(z) * z)
    penalty = (tf.norm(inner.gradient(score, z)) - 1) ** 2
print(penalty, outer.gradient(penalty, z))
