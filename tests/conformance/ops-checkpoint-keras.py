# tpulab: target=cpu
import tempfile

import tensorflow as tf


def make():
    ones = tf.keras.initializers.Constant(0.5)
    return tf.keras.Sequential([tf.keras.layers.Dense(2, kernel_initializer=ones), tf.keras.layers.Dense(1, kernel_initializer=ones)])


def step(model, optimizer):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(model(tf.constant([[1.0, 2.0]])) ** 2)
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
    return float(loss)


model, optimizer = make(), tf.keras.optimizers.Adam(0.1)
print(step(model, optimizer), step(model, optimizer))
path = tf.train.Checkpoint(model=model, optimizer=optimizer).save(tempfile.mkdtemp() + "/ckpt")
print(step(model, optimizer), step(model, optimizer))

resumed, optimizer = make(), tf.keras.optimizers.Adam(0.1)
resumed.build((None, 2))
optimizer.build(resumed.trainable_variables)
tf.train.Checkpoint(model=resumed, optimizer=optimizer).restore(path)
print(int(optimizer.iterations.numpy()), step(resumed, optimizer), step(resumed, optimizer))
