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


def train(**options):
    model, stopper = network(), keras.callbacks.EarlyStopping(verbose=1, **options)
    model.compile(keras.optimizers.SGD(0.1), "mse", metrics=["mae", keras.metrics.MeanAbsoluteError(name="error")])
    history = model.fit(x, y, epochs=8, validation_data=(x, 0.3 * y), verbose=0, callbacks=[stopper])
    print(history.epoch, stopper.stopped_epoch, stopper.best, model.evaluate(x, y, verbose=0)[0])


train()
train(patience=2, restore_best_weights=True)
train(patience=20, restore_best_weights=True)
train(monitor="loss", min_delta=0.2, patience=1)
train(monitor="val_mae", start_from_epoch=4, patience=1)
train(monitor="error", mode="max", baseline=5.0, patience=3)
attempt("unknown monitor", lambda: train(monitor="val_accuracy"))
