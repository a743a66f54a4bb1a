# tpulab: target=cpu
import contextlib
import io

import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


texts = ["A fine, fine film!", "dull film", "the plot is dull and slow", "fine plot"]
labels = [1, 0, 0, 1]
data = tf.data.Dataset.from_tensor_slices((texts, labels)).batch(2)
encoder = layers.TextVectorization(max_tokens=8)
with contextlib.redirect_stdout(io.StringIO()):  # Keras 3 shows a bar with times.
    encoder.adapt(data.map(lambda text, label: text))
print([str(word) for word in encoder.get_vocabulary()])
model = keras.Sequential([
    encoder,
    layers.Embedding(encoder.vocabulary_size(), 3, mask_zero=True),
    layers.Bidirectional(layers.LSTM(2)),
    layers.Dense(1),
])
model(tf.constant(texts))
for layer in model.layers[1:]:
    fill(layer)
model.compile(keras.optimizers.SGD(0.5), keras.losses.BinaryCrossentropy(from_logits=True))
print([f"{loss:.5f}" for loss in model.fit(data, epochs=3, verbose=0).history["loss"]])
show(model.predict(tf.constant(["a slow, slow film"]), verbose=0))
