# tpulab: target=cpu
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


left, right = keras.Input((3,), name="left"), keras.Input((3,), name="right")
shared = layers.Dense(2, activation="tanh", name="shared")
tower = keras.Sequential([layers.Dense(4), layers.Dense(2)], name="tower")
merged = layers.Concatenate()([shared(left), shared(right) * 2.0, tower(right)[:, :1]])
model = keras.Model([left, right], {"score": layers.Dense(1, name="score")(merged), "code": merged})
fill(model)
x = [np.ones((2, 3)), np.arange(6.0).reshape(2, 3)]
config = model.get_config()
print(sorted(config), config["input_layers"], config["output_layers"]["score"])
for copy in [keras.Model.from_config(config), keras.models.clone_model(model)]:
    print(copy.get_layer("shared") is shared, len(copy.weights))
    copy.set_weights(model.get_weights())
    show(copy(x)["score"])
def doubled(layer):
    config = layer.get_config()
    if layer.name == "score":
        config["units"] = 2
    return layer.__class__.from_config(config)
print(keras.models.clone_model(model, clone_function=doubled)(x)["score"].shape)
