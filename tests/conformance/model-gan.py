# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


generator = keras.Sequential([
    layers.Dense(8, use_bias=False, input_shape=(3,)),
    layers.BatchNormalization(),
    layers.LeakyReLU(),
    layers.Reshape((2, 2, 2)),
    layers.Conv2DTranspose(1, (3, 3), strides=(2, 2), padding="same", use_bias=False, activation="tanh"),
])
assert generator.output_shape == (None, 4, 4, 1)
critic = keras.Sequential([layers.Conv2D(2, (3, 3), strides=(2, 2), padding="same", input_shape=[4, 4, 1]), layers.LeakyReLU(alpha=0.2), layers.Flatten(), layers.Dense(1)])
rng = np.random.default_rng(0)
for model in (generator, critic):
    model.set_weights([rng.uniform(0.1, 0.6, w.shape) for w in model.get_weights()])
noise = rng.normal(size=(4, 3))
with tf.GradientTape() as outer:
    with tf.GradientTape() as inner:
        fake = generator(noise, training=True)
        inner.watch(fake)
        verdict = critic(fake, training=True)
    penalty = tf.reduce_mean(tf.square(tf.sqrt(tf.reduce_sum(tf.square(inner.gradient(verdict, fake)), axis=[1, 2, 3])) - 1))
show(penalty)
show(outer.gradient(penalty, critic.trainable_variables)[2])
critic.trainable = False
combined = keras.Sequential([generator, critic])
combined.compile("sgd", "mse")
print(len(combined.trainable_weights), f"{combined.fit(noise, np.ones(4), epochs=2, verbose=0).history['loss'][-1]:.5f}")
