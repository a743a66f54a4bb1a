# tpulab: target=cpu
import tensorflow as tf

x = tf.reshape(tf.range(24, dtype=tf.float32), [2, 3, 4]) / 10
m = tf.constant([[1.0, 2.0], [3.0, 4.0]])
print(tf.einsum("ij,jk->ik", m, m), tf.einsum("ij->ji", m), tf.einsum("ii", m), tf.einsum("ii->i", m))
print(tf.einsum("i,i->", m[0], m[1]), tf.einsum("i,j", m[0], m[1]), tf.einsum("ij,jk,kl->il", m, m, m))
print(tf.einsum("bqd,bkd->bqk", x, x))
print(tf.einsum("...d,d->...", x, tf.ones(4)), tf.einsum("bij->b", x))
with tf.GradientTape() as tape:
    tape.watch(x)
    total = tf.reduce_sum(tf.einsum("bij,bc->cji", x, m) ** 2)
print(tape.gradient(total, x)[0])
