# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def fixed(model):
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


class Regression(keras.Model):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.loss_tracker = keras.metrics.Mean(name="loss")
        self.mae = keras.metrics.MeanAbsoluteError(name="mae")

    def train_step(self, data):
        inputs, targets = data
        with tf.GradientTape() as tape:
            predictions = self(inputs, training=True)
            loss = tf.reduce_mean(tf.square(targets - predictions))
        self.optimizer.apply_gradients(zip(tape.gradient(loss, self.trainable_variables), self.trainable_variables))
        self.loss_tracker.update_state(loss)
        self.mae.update_state(targets, predictions)
        return {"loss": self.loss_tracker.result(), "mae": self.mae.result(), "last": loss}

    @property
    def metrics(self):
        return [self.loss_tracker, self.mae]


inputs = keras.Input((4,))
model = fixed(Regression(inputs, keras.layers.Dense(1)(inputs)))
model.compile(optimizer=keras.optimizers.SGD(0.1))
print(model.fit(x, y, batch_size=5, epochs=3, shuffle=False, verbose=0).history)
