# tpulab: target=cpu tf=2.15
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers
from tensorflow.keras import backend as K


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


inputs = keras.Input((3,))
code = layers.Dense(2)(inputs)
outputs = layers.Dense(3)(code)
model = keras.Model(inputs, outputs)
model.add_loss(K.mean(K.square(outputs - inputs)) + 0.1 * K.sum(K.abs(code)))
model.add_loss(lambda: tf.reduce_sum(model.weights[0]) * 0.01)
fill(model)
x = np.linspace(-1, 1, 12).reshape(4, 3).astype("float32")
model(x)
print(f"{float(sum(model.losses)):.5f}")
model.compile("sgd")
print([f"{loss:.5f}" for loss in model.fit(x, epochs=3, verbose=0).history["loss"]])
