# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


class StopWhenGood(keras.callbacks.Callback):
    def on_epoch_end(self, epoch, logs=None):
        logs["double"] = 2 * logs["loss"]
        if logs["loss"] < 1.0:
            print(f"good enough after {epoch + 1} epochs")
            self.model.stop_training = True


model = network()
model.compile(keras.optimizers.SGD(0.05), "mse", metrics=["mae"])
callbacks = [
    keras.callbacks.CSVLogger("log.csv"),
    keras.callbacks.LambdaCallback(on_epoch_end=lambda epoch, logs: print(epoch, logs["loss"]), on_train_end=lambda logs: print(sorted(logs))),
    StopWhenGood(),
]
print(model.fit(x, y, epochs=30, batch_size=10, shuffle=False, verbose=0, callbacks=callbacks).history)
model.fit(x, y, epochs=1, verbose=0, callbacks=[keras.callbacks.CSVLogger("log.csv", append=True)])
print(open("log.csv").read())
y[12] = np.nan
history = model.fit(x, y, epochs=3, batch_size=5, shuffle=False, verbose=0, callbacks=[keras.callbacks.TerminateOnNaN()])
print(history.history)
