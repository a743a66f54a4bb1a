# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


image = np.arange(24.0).reshape(1, 4, 6, 1)
for layer in [layers.Resizing(2, 3), layers.Resizing(2, 2, crop_to_aspect_ratio=True), layers.Resizing(3, 3, interpolation="nearest"), layers.CenterCrop(2, 3)]:
    show(layer(image))
show(layers.RandomRotation((0.25, 0.25), fill_mode="nearest", interpolation="nearest")(image[:, :, :4], training=True))
augment = keras.Sequential([layers.RandomFlip("horizontal"), layers.RandomRotation(0.0), layers.RandomZoom(0.0)])
batch = np.repeat(image, 64, axis=0)
print(np.unique(augment(batch, training=True).numpy()[:, 0, 0, 0].round()), np.array_equal(augment(batch, training=False), batch))
data = tf.data.Dataset.from_tensor_slices(batch).batch(8).map(lambda x: augment(x, training=True))
print(data.element_spec.shape, next(iter(data)).dtype, layers.RandomCrop(2, 2)(image[0], training=True).shape)
