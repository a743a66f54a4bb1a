# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


def quantile(y_true, y_pred):
    error = y_true - y_pred
    return tf.reduce_mean(tf.maximum(0.9 * error, -0.1 * error), axis=-1)


class Penalised(keras.losses.Loss):
    def __init__(self, factor=0.1, name="penalised"):
        super().__init__(name=name)
        self.factor = factor

    def call(self, y_true, y_pred):
        return tf.reduce_mean(tf.square(y_true - y_pred)) + self.factor * tf.reduce_mean(tf.square(0.5 - y_pred))


for loss in (quantile, Penalised(), lambda a, b: tf.abs(a - b), keras.losses.MeanSquaredError(reduction="sum")):
    model = network()
    model.compile(keras.optimizers.SGD(0.02), loss, metrics=[quantile, keras.losses.Huber()])
    print(model.fit(x, y[:, 0], batch_size=8, epochs=2, shuffle=False, verbose=0).history)
print(Penalised().name, Penalised().reduction)
