# tpulab: target=cpu
import numpy as np
from tensorflow import keras


def fixed(model):
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


tokens = np.array([[3, 1, 2, 1], [2, 2, 0, 3], [1, 4, 3, 3]])
for optimizer in (keras.optimizers.Adam(0.05), keras.optimizers.RMSprop(0.02), keras.optimizers.Adagrad(0.2)):
    model = fixed(keras.Sequential([keras.Input((4,), dtype="int32"), keras.layers.Embedding(6, 2), keras.layers.Flatten(), keras.layers.Dense(1)]))
    model.compile(optimizer, "mse")
    print(model.fit(tokens, np.array([1.0, -1.0, 2.0]), epochs=10, verbose=0).history["loss"])
