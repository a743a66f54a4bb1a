# tpulab: target=cpu
import numpy as np
from tensorflow import keras

layers = keras.layers
model = keras.Sequential([
    keras.Input((12, 12, 1)),
    layers.Conv2D(8, 3, activation="relu"),
    layers.BatchNormalization(),
    layers.MaxPooling2D(),
    layers.GlobalAveragePooling2D(name="a_very_long_name_for_a_pooling_layer"),
    layers.Dense(300),
    layers.Dense(2),
], name="net")
model.summary()
model.layers[0].trainable = False
model.compile("adam", "mse")
model.fit(np.ones((2, 12, 12, 1)), np.ones((2, 2)), verbose=0)
model.summary(show_trainable=True)
lines = []
keras.Sequential([keras.Input((3,)), layers.Dense(1)]).summary(print_fn=lambda line, **_: lines.append(line))
print(len(lines))
