# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def fixed(model):
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


class Sparse(keras.layers.Layer):
    def call(self, inputs):
        self.add_loss(0.1 * tf.reduce_mean(tf.abs(inputs)))
        return inputs


model = fixed(keras.Sequential([
    keras.Input((4,)),
    keras.layers.Dense(5, kernel_regularizer=keras.regularizers.L1L2(0.01, 0.02), kernel_constraint=keras.constraints.MaxNorm(0.6)),
    Sparse(),
    keras.layers.Dense(1, kernel_constraint=keras.constraints.NonNeg()),
]))
model.compile(keras.optimizers.SGD(0.1), "mse", metrics=["mse"])
print(model.fit(x, y, batch_size=8, epochs=3, shuffle=False, verbose=0, validation_data=(x, y)).history)
print(np.linalg.norm(model.get_weights()[0], axis=0), model.get_weights()[2].ravel())
