# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def attempt(action, words=""):
    try:
        action()
        print("no error")
    except Exception as error:
        print(type(error).__name__, words in str(error))


class Positions(layers.Layer):
    def __init__(self, length, vocabulary, size):
        super().__init__()
        self.tokens = layers.Embedding(input_dim=vocabulary, output_dim=size)
        self.positions = layers.Embedding(input_dim=length, output_dim=size)

    def call(self, x):
        return self.tokens(x) + self.positions(tf.range(start=0, limit=tf.shape(x)[-1], delta=1))


class Block(layers.Layer):
    def __init__(self, size, heads):
        super().__init__()
        self.attention = layers.MultiHeadAttention(num_heads=heads, key_dim=size)
        self.feed = keras.Sequential([layers.Dense(6, activation="relu"), layers.Dense(size)])
        self.norms = [layers.LayerNormalization(epsilon=1e-6) for _ in range(2)]
        self.dropout = layers.Dropout(0.0)

    def call(self, x, training=False):
        x = self.norms[0](x + self.dropout(self.attention(x, x), training=training))
        return self.norms[1](x + self.feed(x))


inputs = layers.Input(shape=(5,))
x = Block(4, 2)(Positions(5, 9, 4)(inputs))
model = keras.Model(inputs, layers.Dense(2, activation="softmax")(layers.GlobalAveragePooling1D()(x)))
fill(model)
model.compile("sgd", "sparse_categorical_crossentropy")
tokens = np.arange(20).reshape(4, 5) % 9
print(model.count_params(), [f"{loss:.5f}" for loss in model.fit(tokens, np.array([0, 1, 1, 0]), epochs=3, verbose=0).history["loss"]])
attempt(lambda: Block(4, 1)(tf.ones((1, 2, 4)), True), "Only input tensors may be passed as positional arguments")
