# tpulab: target=cpu
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


def attempt(action, words=""):
    try:
        action()
        print("no error")
    except Exception as error:
        print(type(error).__name__, words in str(error))


model = keras.Sequential([layers.Dense(4, activation="relu", name="first"), layers.Dense(3, name="second"), layers.Dense(1)])
print(model.built, len(model.layers))
attempt(lambda: model.weights, "not yet been created")
attempt(model.count_params, "isn't built")
x = np.linspace(0, 1, 6).reshape(2, 3).astype("float32")
model(x)
fill(model)
extractor = keras.Model(model.inputs, [layer.output for layer in model.layers])
for features in extractor(x):
    show(features)
show(keras.Model(model.get_layer("second").input, model.outputs)(np.ones((2, 4))))
model.pop()
print(len(model.layers), model(x).shape)
late = keras.Sequential([layers.Dense(2), layers.Dense(5)])
late.build((None, 7))
print(late.count_params(), late.output_shape, late.layers[0].compute_output_shape((None, 7)))
print(layers.Conv2D(4, 3, strides=2).compute_output_shape((None, 9, 9, 1)))
