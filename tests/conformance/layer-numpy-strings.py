# tpulab: target=cpu tf=2.15
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def attempt(action, words=""):
    try:
        action()
        print("no error")
    except Exception as error:
        print(type(error).__name__, words in str(error))


words = np.array([["red fox"], ["blue"]])
encoder = layers.TextVectorization(output_sequence_length=2)
encoder.adapt(words)
print(encoder(words).numpy())
sequential = keras.Sequential([keras.Input((1,), dtype="string"), encoder, layers.Embedding(5, 1), layers.Flatten()])
inputs = keras.Input((1,), dtype="string")
functional = keras.Model(inputs, sequential(inputs))
for model in [sequential, functional]:
    for data in [words, words.astype(object), tf.constant(words)]:
        attempt(lambda: model(data), "Invalid dtype")
        attempt(lambda: model.predict(data, verbose=0), "Invalid dtype")
