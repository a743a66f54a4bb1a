# tpulab: target=cpu
import tensorflow as tf

weights = tf.Variable([1.0, -1.0])
accumulated = tf.Variable([0.0, 0.0], trainable=False)
step = tf.Variable(0, trainable=False)


def apply():
    weights.assign_sub(0.1 * accumulated / 3)
    accumulated.assign(tf.zeros_like(accumulated))


@tf.function(jit_compile=True)
def loss_of(x):
    return tf.reduce_sum(tf.square(weights - x))


@tf.function
def train(x):
    with tf.GradientTape() as tape:
        loss = loss_of(x)
    accumulated.assign_add(tape.gradient(loss, weights))
    step.assign_add(1)
    tf.cond(tf.equal(step % 3, 0), apply, lambda: None)
    if step == 1 or step % 4 == 0:
        loss = -loss
    return loss


for i in range(7):
    print(float(train(tf.constant([float(i), 1.0]))), weights.numpy())
