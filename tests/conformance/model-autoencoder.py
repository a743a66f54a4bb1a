# tpulab: target=cpu
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


inputs = keras.Input((8, 8, 1))
x = layers.Conv2D(2, 3, strides=2, padding="same", activation="relu")(inputs)
skip = x
code = layers.Dense(3)(layers.Flatten()(layers.MaxPooling2D()(x)))
encoder = keras.Model(inputs, [code, skip], name="encoder")
decoder = keras.Sequential([keras.Input((3,)), layers.Dense(8), layers.Reshape((2, 2, 2)), layers.UpSampling2D()], name="decoder")
code, skip = encoder(inputs)
x = layers.Conv2DTranspose(1, 3, strides=2, padding="same", activation="sigmoid")(layers.concatenate([decoder(code), skip]))
model = keras.Model(inputs, x)
print([layer.name for layer in model.layers], model.output_shape)
fill(model)
images = np.random.default_rng(0).random((4, 8, 8, 1))
model.compile("adam", "binary_crossentropy")
print([f"{loss:.5f}" for loss in model.fit(images, images, epochs=3, verbose=0).history["loss"]])
show(encoder.predict(images[:1], verbose=0)[0])
free = keras.Input((None, None, 2))
print(layers.Conv2DTranspose(1, 2, strides=2)(layers.SeparableConv2D(3, 3, strides=2, padding="same")(free)).shape)
