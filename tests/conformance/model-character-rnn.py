# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


class Generator(keras.Model):
    def __init__(self, vocabulary):
        super().__init__()
        self.embedding = layers.Embedding(vocabulary, 3)
        self.gru = layers.GRU(4, return_sequences=True, return_state=True)
        self.dense = layers.Dense(vocabulary)

    def call(self, inputs, states=None, return_state=False, training=False):
        x, states = self.gru(self.embedding(inputs, training=training), initial_state=states, training=training)
        x = self.dense(x, training=training)
        return (x, states) if return_state else x


text = "hello world"
ids = layers.StringLookup(vocabulary=sorted(set(text)), mask_token=None)
characters = layers.StringLookup(vocabulary=ids.get_vocabulary(), invert=True, mask_token=None)
sequence = ids(list(text))[None]
model = Generator(len(ids.get_vocabulary()))
model(sequence)
fill(model)
model.compile(keras.optimizers.SGD(1.0), keras.losses.SparseCategoricalCrossentropy(from_logits=True))
print(f"{model.fit(sequence[:, :-1], sequence[:, 1:], epochs=5, verbose=0).history['loss'][-1]:.4f}")
token, states, written = sequence[:, :1], None, []
for _ in range(4):
    logits, states = model(token, states=states, return_state=True)
    token = tf.argmax(logits, -1)
    written.append(characters(token)[0, 0].numpy().decode())
print(written)
