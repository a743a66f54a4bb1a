# tpulab: target=cpu
import os

import numpy as np
from tensorflow import keras


x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :3].argmax(axis=1)

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


model = network(3, "softmax")
schedule = keras.optimizers.schedules.ExponentialDecay(0.05, 4, 0.5)
model.compile(keras.optimizers.Adam(schedule), keras.losses.SparseCategoricalCrossentropy(), metrics=["accuracy", keras.metrics.SparseTopKCategoricalAccuracy(2)])
model.fit(x, y, epochs=3, verbose=0)
model.save("model.keras")
print(sorted(os.listdir(".")))
loaded = keras.models.load_model("model.keras")
print(type(loaded).__name__, [layer.name for layer in loaded.layers], int(loaded.optimizer.iterations))
print(np.allclose(model.predict(x, verbose=0), loaded.predict(x, verbose=0)), loaded.evaluate(x, y, verbose=0, return_dict=True))
for each in (model, loaded):
    print(each.fit(x, y, epochs=2, verbose=0).history["loss"])
bare = keras.models.load_model("model.keras", compile=False)
print(getattr(bare, "optimizer", None), bare(x[:1]).numpy())
