# tpulab: target=tpu-vm tf=2.15
import numpy as np
import tensorflow as tf
from tensorflow import keras

resolver = tf.distribute.cluster_resolver.TPUClusterResolver("local")
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

class Scale(keras.layers.Layer):
    def build(self, shape):
        self.w = self.add_weight(name="w", shape=(shape[-1],), initializer="ones")

    def call(self, inputs):
        return tf.reduce_sum(inputs * self.w, axis=1, keepdims=True)


x, y = np.concatenate([x, -x[:9]]), np.concatenate([y, y[:9]])
with strategy.scope():
    model = keras.Sequential([keras.Input((4,)), Scale()])
    model.compile(keras.optimizers.Adam(0.05), "mse", metrics=[keras.metrics.RootMeanSquaredError()])
dataset = tf.data.Dataset.from_tensor_slices((x, y)).batch(24)
print(model.fit(dataset, validation_data=dataset, epochs=2, verbose=0).history, model.get_weights()[0])
