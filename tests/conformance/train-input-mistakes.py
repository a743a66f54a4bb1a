# tpulab: target=cpu
import pandas as pd

import numpy as np
import tensorflow as tf
from tensorflow import keras


x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


def attempt(name, action):
    try:
        action()
        print(name, "works")
    except Exception as error:
        print(name, type(error).__name__)


model = network()
attempt("not compiled", lambda: model.fit(x, y, verbose=0))
model.compile("sgd", "mse")
dataset = tf.data.Dataset.from_tensor_slices((x, y)).batch(4)
attempt("lengths", lambda: model.fit(x, y[:10], verbose=0))
attempt("lists", lambda: model.fit(x.tolist(), y.tolist(), verbose=0))
attempt("a list beside an array", lambda: model.fit(x, y.tolist(), verbose=0))
attempt("predict a list", lambda: model.predict([[1.0, 2.0, 3.0, 4.0]], verbose=0))
attempt("frames", lambda: model.fit(pd.DataFrame(x), pd.Series(y[:, 0]), verbose=0, validation_split=0.2))
attempt("tensors", lambda: model.fit(tf.constant(x), tf.constant(y), verbose=0))
attempt("dataset and labels", lambda: model.fit(dataset, y, verbose=0))
attempt("split a dataset", lambda: model.fit(dataset, validation_split=0.2, verbose=0))
attempt("split too little", lambda: model.fit(x[:1], y[:1], validation_split=0.2, verbose=0))
attempt("workers", lambda: model.fit(x, y, workers=1, verbose=0))
for name, data in (("width", (x[:, :3], y)), ("not batched", (dataset.unbatch(),))):
    model = network()
    model.compile("sgd", "mse")
    attempt(name, lambda: model.fit(*data, verbose=0))
