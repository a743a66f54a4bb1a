# tpulab: target=cpu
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


x = tf.ones((200, 5, 4))
for layer in [layers.Dropout(0.25), layers.SpatialDropout1D(0.25), layers.Dropout(0.25, noise_shape=(None, 1, 1))]:
    y = layer(x, training=True).numpy()
    print(np.unique(y), abs(y.mean() - 1) < 0.25, (y[:, :1] == y).all(), (layer(x).numpy() == 1).all())
for layer in [layers.GaussianNoise(0.5), layers.GaussianDropout(0.2)]:
    print(round(float(layer(x, training=True).numpy().std()), 1), float(layer(x).numpy().std()))
recurrent = layers.GRU(2, dropout=0.5, recurrent_dropout=0.5)
print(np.allclose(recurrent(x), recurrent(x)), np.allclose(recurrent(x), recurrent(x, training=True)))
inputs = keras.Input((4,))
always = keras.Model(inputs, layers.Dropout(0.5)(inputs, training=True))
print(np.unique(always.predict(np.ones((50, 4)), verbose=0)))
attempt(lambda: layers.Dropout(1.5), "between 0 and 1")
