# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :3].argmax(axis=1)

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


def train(loss, labels, outputs=3, **options):
    model = network(outputs, "softmax")
    model.compile("adam", loss, **options)
    model.fit(x, labels, verbose=0, batch_size=8)


attempt("indices for one-hot", lambda: train("categorical_crossentropy", y))
attempt("one-hot for indices", lambda: train("sparse_categorical_crossentropy", np.eye(3)[y]))
attempt("too few classes", lambda: train("sparse_categorical_crossentropy", y, outputs=2))
attempt("wrong width", lambda: train("mse", np.zeros((20, 2))))
attempt("misspelt loss", lambda: train("mean_square_error", y))
attempt("misspelt metric", lambda: train("sparse_categorical_crossentropy", y, metrics=["acurracy"]))
attempt("metric not in a list", lambda: train("sparse_categorical_crossentropy", y, metrics="accuracy"))
attempt("no loss", lambda: train(None, y))
attempt("no labels", lambda: train("mse", None))
attempt("bad reduction", lambda: keras.losses.MeanSquaredError(reduction="average"))
