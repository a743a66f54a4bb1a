# tpulab: target=cpu
import os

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
model.compile(keras.optimizers.SGD(0.1), "mse")
callbacks = [
    keras.callbacks.ModelCheckpoint("best.keras", save_best_only=True, verbose=1),
    keras.callbacks.ModelCheckpoint("all/{epoch:02d}-{loss:.1f}.weights.h5", save_weights_only=True),
]
history = model.fit(x, y, epochs=5, validation_data=(x, 0.3 * y), verbose=0, callbacks=callbacks)
print(sorted(os.listdir("all")), min(history.history["val_loss"]))
print(keras.models.load_model("best.keras").evaluate(x, 0.3 * y, verbose=0))
attempt("a folder", lambda: keras.callbacks.ModelCheckpoint("checkpoints"))
attempt("weights", lambda: keras.callbacks.ModelCheckpoint("weights.h5", save_weights_only=True))
