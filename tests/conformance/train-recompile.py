# tpulab: target=cpu
# Keras 3 keeps the loss and the metrics that a second `compile` leaves out.
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


def fill(model):
    model.set_weights([
        0.4 * np.sin(np.arange(weight.size) + index).reshape(weight.shape)
        for index, weight in enumerate(model.get_weights())
    ])


x = np.sin(np.arange(8, dtype="float32")).reshape(4, 2)
model = keras.Sequential([keras.Input((2,)), layers.Dense(1)])
fill(model)
for settings in [
    {"loss": "mse", "metrics": ["mae"]},
    {"loss": "huber"},
    {"loss": "mae", "metrics": ["mse"]},
    {"loss": "mse", "metrics": []},
    {},
]:
    model.compile("sgd", **settings)
    try:
        print(sorted(model.fit(x, x[:, :1], shuffle=False, verbose=0).history.items()))
    except ValueError:
        print("no loss")
