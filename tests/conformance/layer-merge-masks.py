# tpulab: target=cpu
# Keras 3 leaves masked entries out of a product, a maximum and a minimum.
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


def fill(model):
    model.set_weights([
        0.4 * np.sin(np.arange(weight.size) + index).reshape(weight.shape)
        for index, weight in enumerate(model.get_weights())
    ])


words = [np.array([[1, 2, 0, 0]]), np.array([[3, 0, 1, 0]]), np.array([[2, 0, 0, 0]])]
for merge in (layers.Multiply, layers.Maximum, layers.Minimum, layers.Add):
    for masked in ([True, True], [True, False], [False, True], [True, True, True]):
        inputs = [keras.Input((4,), dtype="int32") for _ in masked]
        merged = merge()([layers.Embedding(4, 2, mask_zero=flag)(one) for flag, one in zip(masked, inputs)])
        model = keras.Model(inputs, [merged, layers.GlobalAveragePooling1D()(merged)])
        fill(model)
        print([output.ravel().tolist() for output in model.predict(words[: len(masked)], verbose=0)])
