# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

layer = layers.Dense(3, activation="relu", name="hidden")
print(layer.weights, layer.built, layer.units, layer.use_bias, layer.trainable, layer.dtype, layer.losses)
layer(tf.ones((1, 2)))
print([(w.name, tuple(w.shape), w.trainable) for w in layer.weights], layer.kernel.shape, layer.bias.numpy())
layer.kernel.assign(tf.ones((2, 3)))
layer.bias.assign_add(tf.constant([0.0, 1.0, -5.0]))
print(layer(tf.constant([[1, 2]], dtype=tf.float32)), layer(np.array([[1, 2]])).dtype)
print(sorted(layer.get_config()))
model = keras.Sequential([keras.Input(shape=(2,), name="features"), layer, layers.Dropout(0.1), layers.Dense(1)], name="small")
print(model.name, model.input_shape, model.output_shape, [type(one).__name__ for one in model.layers], model.get_layer(index=1).rate)
print(model.inputs[0].shape, model.outputs[0].shape, layer.input.shape, layer.output.shape, len(model.trainable_variables))
print(isinstance(model, keras.Model), isinstance(model, layers.Layer), hasattr(layer, "kernel"), hasattr(model.layers[1], "kernel"))
print([hasattr(one, "activation") for one in model.layers], getattr(model.layers[1], "units", None))
keras.backend.clear_session()
print(layers.Dense(1).name, layers.Dense(1).name, keras.Sequential().name)
