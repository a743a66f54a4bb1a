# tpulab: target=cpu
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


source, target = keras.Input((None,)), keras.Input((None,))
_, h, c = layers.LSTM(3, return_state=True)(layers.Embedding(7, 2, mask_zero=True)(source))
steps = layers.LSTM(3, return_sequences=True)(layers.Embedding(6, 2)(target), initial_state=[h, c])
steps = layers.GRU(2, return_sequences=True)(steps)
model = keras.Model([source, target], layers.Dense(6, activation="softmax")(steps))
print(model.output_shape, model.count_params())
fill(model)
x = [np.array([[1, 5, 0], [2, 3, 6]]), np.array([[1, 2], [3, 4]])]
show(model.predict(x, verbose=0)[0])
model.compile("adam", "sparse_categorical_crossentropy")
print([f"{loss:.5f}" for loss in model.fit(x, x[1][:, ::-1], epochs=3, verbose=0).history["loss"]])
for state in keras.Model(source, [h, c]).predict(x[0], verbose=0):
    show(state)
