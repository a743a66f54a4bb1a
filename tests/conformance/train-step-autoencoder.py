# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5
class Autoencoder(keras.Model):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.encoder = keras.Sequential([keras.Input((4,)), keras.layers.Dense(2, kernel_initializer=keras.initializers.Constant(0.2))])
        self.decoder = keras.Sequential([keras.Input((2,)), keras.layers.Dense(4, kernel_initializer=keras.initializers.Constant(0.3))])
        self.total = keras.metrics.Mean(name="total_loss")
        self.size = keras.metrics.Mean(name="size")

    @property
    def metrics(self):
        return [self.total, self.size]

    def train_step(self, data):
        with tf.GradientTape() as tape:
            code = self.encoder(data)
            size = tf.reduce_mean(tf.square(code))
            total = tf.reduce_mean(keras.losses.mse(data, self.decoder(code))) + 0.1 * size
        self.optimizer.apply_gradients(zip(tape.gradient(total, self.trainable_weights), self.trainable_weights))
        self.total.update_state(total)
        self.size.update_state(size)
        return {metric.name: metric.result() for metric in self.metrics}


model = Autoencoder()
model.compile(optimizer=keras.optimizers.Adam(0.05))
print(model.fit(x, epochs=3, batch_size=5, shuffle=False, verbose=0).history)
