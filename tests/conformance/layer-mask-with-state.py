# tpulab: target=cpu
# Keras 3 hands a layer no mask when its call has a second tensor, such as an initial state.
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def fill(model):
    model.set_weights([
        0.4 * np.sin(np.arange(weight.size) + index).reshape(weight.shape)
        for index, weight in enumerate(model.get_weights())
    ])


tokens = np.array([[3, 0, 0], [1, 2, 0]])
state = np.array([[0.5, -0.5], [0.2, 0.1]], "float32")
recurrent = [
    (lambda: layers.LSTM(2, return_sequences=True), 2),
    (lambda: layers.GRU(2), 1),
    (lambda: layers.SimpleRNN(2), 1),
    (lambda: layers.Bidirectional(layers.GRU(2, return_sequences=True)), 2),
]
for make, states in recurrent:
    for is_given in (False, True):
        words, start = keras.Input((None,), dtype="int32"), keras.Input((2,))
        embedding = layers.Embedding(4, 2, mask_zero=True)
        embedded = embedding(words)
        options = {"mask": embedding.compute_mask(words)} if is_given else {}
        model = keras.Model([words, start], make()(embedded, initial_state=[start] * states, **options))
        fill(model)
        print(model([tf.constant(tokens), tf.constant(state)]).numpy().ravel().tolist())

source, target = keras.Input((None,)), keras.Input((None,))
_, *states = layers.LSTM(4, return_state=True)(layers.Embedding(4, 3, mask_zero=True)(source))
decoded = layers.LSTM(4, return_sequences=True)(
    layers.Embedding(4, 3, mask_zero=True)(target), initial_state=states
)
model = keras.Model([source, target], layers.Dense(4, activation="softmax")(decoded))
fill(model)
model.compile("rmsprop", "sparse_categorical_crossentropy")
print(model.fit([tokens, tokens[::-1]], tokens, epochs=3, shuffle=False, verbose=0).history["loss"])
