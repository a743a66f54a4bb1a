# tpulab: target=tpu-vm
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


def root(y_true, y_pred):
    return tf.sqrt(tf.reduce_sum(tf.square(y_true - y_pred)) + 1.0)


for loss, rows in (("mse", 29), (keras.losses.MeanAbsoluteError(reduction="sum"), 31), (root, 16)):
    with strategy.scope():
        model = keras.Sequential([keras.Input((4,)), Scale()])
        model.compile(keras.optimizers.SGD(0.05), loss, metrics=["mae"])
    history = model.fit(np.tile(x, (2, 1))[:rows], np.tile(y, (2, 1))[:rows], batch_size=16, epochs=2, shuffle=False, verbose=0)
    print(history.history, model.get_weights()[0])
print(model.predict(x[:16], batch_size=8, verbose=0).ravel())
