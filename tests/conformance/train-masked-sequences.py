# tpulab: target=cpu
import numpy as np
from tensorflow import keras


def fixed(model):
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


tokens = np.array([[3, 1, 2, 0, 0], [2, 2, 0, 0, 0], [1, 4, 3, 2, 1], [4, 0, 0, 0, 0]])
tags = tokens % 3
model = fixed(keras.Sequential([keras.Input((5,), dtype="int32"), keras.layers.Embedding(5, 3, mask_zero=True), keras.layers.Dense(3)]))
model.compile(keras.optimizers.Adam(0.1), keras.losses.SparseCategoricalCrossentropy(from_logits=True), metrics=["accuracy"])
print(model.fit(tokens, tags, batch_size=2, epochs=3, shuffle=False, verbose=0).history)
print(model.evaluate(tokens, tags, sample_weight=np.linspace(0, 1, 20).reshape(4, 5), verbose=0))
