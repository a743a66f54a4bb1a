# tpulab: target=cpu
import numpy as np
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
model.compile("adam", "mse")
model.fit(x, y, epochs=3, verbose=0)
model.save_weights("model.weights.h5")
model.save("whole.keras")
for path in ("model.weights.h5", "whole.keras"):
    fresh = network()
    fresh.layers[0].trainable = False
    fresh.load_weights(path)
    print(np.allclose(fresh(x), model(x)))
attempt("another width", lambda: network(2).load_weights("model.weights.h5"))
wider = network(2)
wider.load_weights("model.weights.h5", skip_mismatch=True)
print(np.allclose(wider.get_weights()[0], model.get_weights()[0]))
attempt("missing", lambda: network().load_weights("absent.weights.h5"))
attempt("plain h5", lambda: model.save_weights("weights.h5"))
attempt("no extension", lambda: model.save_weights("checkpoints/first"))
attempt("model without extension", lambda: model.save("folder"))
attempt("missing model", lambda: keras.models.load_model("absent.keras"))
attempt("missing folder", lambda: model.save("nowhere/model.keras"))
