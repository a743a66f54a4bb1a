# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :3].argmax(axis=1)

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


model = network(3, "softmax")
model.compile(keras.optimizers.Adam(0.05), "sparse_categorical_crossentropy", metrics=["accuracy"])
for start in (0, 8, 16, 0):
    print(model.train_on_batch(x[start:start + 8], y[start:start + 8]))
print(model.train_on_batch(x, y, class_weight={0: 1.0, 1: 2.0, 2: 3.0}, return_dict=True))
print(model.test_on_batch(x, y), model.test_on_batch(x, y, sample_weight=np.linspace(0, 1, 20)))
outputs = model.predict_on_batch(x[:2])
print(type(outputs).__name__, outputs)
