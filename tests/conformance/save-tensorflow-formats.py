# tpulab: target=cpu tf=2.15
import os

import numpy as np
import tensorflow as tf
from tensorflow import keras


x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


model = network()
model.compile("adam", "mse", metrics=["mae"])
saver = keras.callbacks.ModelCheckpoint("training/cp-{epoch:04d}.ckpt", save_weights_only=True, verbose=1, save_freq=4)
model.fit(x, y, epochs=4, batch_size=10, shuffle=False, verbose=0, callbacks=[saver])
print(sorted(os.listdir("training")), tf.train.latest_checkpoint("training"))
fresh = network()
fresh.compile("adam", "mse")
fresh.load_weights(tf.train.latest_checkpoint("training")).expect_partial()
print(fresh.evaluate(x, y, verbose=0), int(fresh.optimizer.iterations))
model.save("saved/model")
print(sorted(os.listdir("saved/model")), sorted(os.listdir("saved/model/variables")))
print(keras.models.load_model("saved/model").evaluate(x, y, verbose=0))
