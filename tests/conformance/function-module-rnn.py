# tpulab: target=cpu
import numpy as np
import tensorflow as tf


class Recurrent(tf.Module):
    def __init__(self):
        self.w = tf.Variable([[0.5, -0.2], [0.1, 0.3]])
        self.u = tf.Variable([[0.4, 0.0], [-0.3, 0.2]])

    @tf.function(input_signature=[tf.TensorSpec([None, None, 2])])
    def __call__(self, inputs):
        state = tf.zeros([tf.shape(inputs)[0], 2])
        outputs = tf.TensorArray(tf.float32, size=tf.shape(inputs)[1])
        for t in tf.range(tf.shape(inputs)[1]):
            state = tf.tanh(tf.matmul(inputs[:, t], self.w) + tf.matmul(state, self.u))
            outputs = outputs.write(t, state)
        return tf.transpose(outputs.stack(), [1, 0, 2])


model = Recurrent()


@tf.function
def train_step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((model(x) - 0.5) ** 2)
    for variable, gradient in zip(model.trainable_variables, tape.gradient(loss, model.trainable_variables)):
        variable.assign_sub(0.5 * gradient)
    return loss


x = np.random.RandomState(0).rand(3, 4, 2).astype("float32")
print([float(train_step(x)) for _ in range(5)])
print(model(x[:1, :2]).numpy(), model.u.numpy())
