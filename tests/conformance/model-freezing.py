# tpulab: target=cpu
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

base = keras.Sequential([keras.Input((3,)), layers.Dense(4), layers.BatchNormalization(), layers.Dense(2)], name="base")
inputs = keras.Input((3,))
model = keras.Model(inputs, layers.Dense(1)(base(inputs, training=False)))


def report():
    print(len(model.trainable_weights), len(model.non_trainable_weights), [layer.trainable for layer in base.layers])


report()
base.trainable = False
report()
print([w.trainable for w in base.layers[0].weights], [tuple(w.shape) for w in model.weights])
base.layers[-1].trainable = True
report()
base.trainable = True
for layer in base.layers[:1]:
    layer.trainable = False
report()
before = base.get_weights()
model.compile("sgd", "mse")
model.fit(np.arange(12.0).reshape(4, 3), np.ones(4), verbose=0)
print([bool(np.array_equal(old, new)) for old, new in zip(before, base.get_weights())])
