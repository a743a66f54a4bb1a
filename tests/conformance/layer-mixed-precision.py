# tpulab: target=cpu
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

keras.mixed_precision.set_global_policy("mixed_bfloat16")


class Linear(layers.Layer):
    def build(self, input_shape):
        self.w = self.add_weight(shape=(input_shape[-1], 2), initializer="ones")

    def call(self, x):
        return tf.matmul(x, self.w) + self.w[0]


x = tf.ones((2, 3, 4))
for layer in [
    Linear(), layers.Dense(2), layers.Dense(2, dtype="float32"), layers.LayerNormalization(), layers.BatchNormalization(),
    layers.GRU(2), layers.Conv1D(2, 2), layers.Dropout(0.5), layers.Activation("softmax", dtype="float32"),
]:
    y = layer(x, training=True)
    print(layer.name, y.dtype.name, layer.compute_dtype, layer.dtype, [w.numpy().dtype.name for w in layer.weights[:1]])
print(layers.MultiHeadAttention(1, 2)(x, x).dtype, layers.Embedding(3, 2)(tf.constant([1])).dtype)
print(keras.mixed_precision.global_policy(), layers.Dense.from_config(layers.Dense(1).get_config()).dtype_policy.name)
