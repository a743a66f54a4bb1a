# tpulab: target=cpu tf=2.15
import numpy as np
import tensorflow as tf
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5
class Watch(keras.layers.Layer):
    def call(self, inputs):
        self.add_metric(tf.reduce_mean(inputs), name="activation")
        return inputs


model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1, kernel_initializer="ones"), Watch()])
model.compile("sgd", "mse", metrics=["mae"])
print(model.fit(x, y, batch_size=8, epochs=2, shuffle=False, verbose=0).history, model.metrics_names)
