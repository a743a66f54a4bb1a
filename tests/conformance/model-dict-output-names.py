# tpulab: target=cpu
# Each output keeps its own name in the logs, in whatever order the dict was written.
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


def fill(model):
    model.set_weights([
        0.4 * np.sin(np.arange(weight.size) + index).reshape(weight.shape)
        for index, weight in enumerate(model.get_weights())
    ])


x = np.sin(np.arange(8, dtype="float32")).reshape(4, 2)
labels = {"size": x[:, :1], "kind": (x[:, 1:] > 0).astype("float32")}
for size, kind in [("size", "kind"), ("first", "second")]:
    inputs = keras.Input((2,))
    outputs = {
        "size": layers.Dense(1, name=size)(inputs),
        "kind": layers.Dense(1, activation="sigmoid", name=kind)(inputs),
    }
    model = keras.Model(inputs, outputs)
    fill(model)
    model.compile("sgd", {"size": "mse", "kind": "binary_crossentropy"}, metrics={"kind": ["accuracy"]})
    print(sorted(model.fit(x, labels, shuffle=False, verbose=0).history.items()))
