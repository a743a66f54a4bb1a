# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


class Narrator(keras.callbacks.Callback):
    pass


def narrate(hook):
    def method(self, *args, logs=None):
        shown = [list(arg) if isinstance(arg, dict) else arg for arg in args if arg is not None]
        print(hook, *shown, *([list(logs)] if logs is not None else []))
    return method


for stage in ("train", "test", "predict", "epoch", "train_batch", "test_batch", "predict_batch"):
    for moment in ("begin", "end"):
        setattr(Narrator, f"on_{stage}_{moment}", narrate(f"{stage} {moment}"))
model, narrator = network(), Narrator()
model.compile("sgd", "mse", metrics=["mae"])
model.fit(x, y, batch_size=8, epochs=2, validation_split=0.25, verbose=0, callbacks=[narrator])
print(narrator.params, narrator.model is model)
model.evaluate(x, y, batch_size=10, verbose=0, callbacks=[narrator])
model.predict(x, batch_size=10, verbose=0, callbacks=[narrator])
