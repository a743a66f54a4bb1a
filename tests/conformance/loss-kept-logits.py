# tpulab: target=cpu
# A cross-entropy takes the input of Keras's sigmoid or softmax for logits, even of the wrong one.
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def fill(model):
    model.set_weights([
        0.4 * np.sin(np.arange(weight.size) + index).reshape(weight.shape)
        for index, weight in enumerate(model.get_weights())
    ])


x = np.sin(np.arange(8, dtype="float32")).reshape(4, 2)
classes = np.array([0, 1, 1, 0])
one_hot = np.eye(2)[classes]
endings = [
    lambda: [layers.Dense(2, activation="softmax")],
    lambda: [layers.Dense(2, activation="sigmoid")],
    lambda: [layers.Dense(2), layers.Softmax()],
    lambda: [layers.Dense(2, activation=tf.nn.softmax)],
    lambda: [layers.Dense(2, activation=tf.nn.sigmoid)],
]
for ending in endings:
    for kind, labels in [("binary", one_hot), ("categorical", one_hot), ("sparse_categorical", classes)]:
        model = keras.Sequential([keras.Input((2,)), *ending()])
        fill(model)
        model.compile("sgd", f"{kind}_crossentropy")
        print(kind, model.fit(x, labels, epochs=2, shuffle=False, verbose=0).history["loss"])

# A softmax of one unit always gives 1, and yet the loss falls.
model = keras.Sequential([keras.Input((2,)), layers.Dense(1, activation="softmax")])
fill(model)
model.compile("sgd", "binary_crossentropy")
print(model.fit(x, classes, epochs=2, shuffle=False, verbose=0).history["loss"])
