# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


class Sampling(layers.Layer):
    def call(self, inputs):
        mean, log_variance = inputs
        noise = tf.random.normal(tf.shape(mean), stddev=0.0)
        return mean + tf.exp(0.5 * log_variance) * noise


class Encoder(layers.Layer):
    def __init__(self, size=2, name="encoder", **kwargs):
        super().__init__(name=name, **kwargs)
        self.hidden = layers.Dense(4, activation="relu")
        self.mean, self.log_variance = layers.Dense(size), layers.Dense(size)
        self.sampling = Sampling()

    def call(self, inputs):
        x = self.hidden(inputs)
        mean, log_variance = self.mean(x), self.log_variance(x)
        return mean, log_variance, self.sampling((mean, log_variance))


class Autoencoder(keras.Model):
    def __init__(self):
        super().__init__()
        self.encoder = Encoder()
        self.decoder = keras.Sequential([layers.Dense(5, activation="sigmoid")])

    def call(self, inputs):
        mean, log_variance, code = self.encoder(inputs)
        self.add_loss(-0.5 * tf.reduce_mean(log_variance - tf.square(mean) - tf.exp(log_variance) + 1))
        return self.decoder(code)


x = np.random.default_rng(1).random((6, 5)).astype("float32")
model, optimizer = Autoencoder(), keras.optimizers.Adam(0.05)
model(x)
fill(model)


@tf.function
def step(batch):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(model(batch) - batch)) + sum(model.losses)
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_weights), model.trainable_weights))
    return loss


print([f"{float(step(x)):.5f}" for _ in range(4)])
