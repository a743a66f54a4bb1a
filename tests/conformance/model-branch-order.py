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


text, numbers = keras.Input((4,), name="text"), keras.Input((2,), name="numbers")
wide = layers.Dense(1, name="wide")(numbers)
deep = layers.Embedding(5, 3, name="embed")(text)
deep = layers.GlobalAveragePooling1D(name="pool")(deep)
deep = layers.Dense(2, name="deep")(deep)
both = layers.concatenate([wide, deep], name="both")
model = keras.Model([text, numbers], [layers.Dense(3, name="main")(both), layers.Dense(1, name="aux")(deep)])
print([layer.name for layer in model.layers])
print([tuple(w.shape) for w in model.weights], model.output_names, model.input_shape, model.output_shape)
fill(model)
data = {"text": np.array([[1, 2, 3, 4]]), "numbers": np.array([[0.5, -1.0]])}
for output in model(data):
    show(output)
show(model([data["text"], data["numbers"]])[0])
attempt(lambda: model({"text": data["text"]}), 'Missing data for input "numbers"')
attempt(lambda: model(data["text"]), "expects 2")
attempt(lambda: model.get_layer("nothing"), "No such layer: nothing")
attempt(lambda: keras.Model(text, both)(data["text"]))
