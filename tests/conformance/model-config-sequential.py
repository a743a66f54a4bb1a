# tpulab: target=cpu tf=2.15
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


model = keras.Sequential([
    keras.Input((6, 2)),
    layers.Conv1D(3, 2, activation="relu", kernel_regularizer="l2"),
    layers.BatchNormalization(momentum=0.9),
    layers.Bidirectional(layers.LSTM(2)),
    layers.Dropout(0.2),
    layers.Dense(2, kernel_initializer="he_normal", name="head"),
])
fill(model.layers[0])
x = np.linspace(-1, 1, 12).reshape(1, 6, 2)
config = model.get_config()
print(config["name"], [layer["class_name"] for layer in config["layers"]])
head = config["layers"][-1]["config"]
print(head["units"], head["activation"], head["kernel_initializer"]["class_name"], head["use_bias"])
conv = model.layers[0].get_config()
print(conv["kernel_size"], conv["strides"], conv["padding"], conv["kernel_regularizer"]["class_name"])
for copy in [keras.Sequential.from_config(config), keras.models.model_from_json(model.to_json()), keras.models.clone_model(model)]:
    copy.set_weights(model.get_weights())
    print([layer.name for layer in copy.layers], np.allclose(copy(x), model(x)), copy.count_params(), len(copy.losses))
