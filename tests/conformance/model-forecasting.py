# tpulab: target=cpu
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


series = np.sin(np.arange(30) / 3).astype("float32")
x = np.stack([series[start : start + 6] for start in range(16)])[..., None]
y = np.stack([series[start + 6 : start + 8] for start in range(16)])[..., None]
model = keras.Sequential()
model.add(layers.Conv1D(filters=3, kernel_size=2, padding="causal", activation="relu", input_shape=(6, 1)))
model.add(layers.LSTM(4, activation="relu"))
model.add(layers.RepeatVector(2))
model.add(layers.SimpleRNN(3, return_sequences=True))
model.add(layers.TimeDistributed(layers.Dense(1)))
model.add(layers.Lambda(lambda value: value * 2.0))
fill(model)
model.compile(optimizer="adam", loss="huber")
print([f"{loss:.5f}" for loss in model.fit(x, y, epochs=3, batch_size=5, shuffle=False, verbose=0).history["loss"]])
show(model.predict(x[:1], verbose=0))
lstm = model.layers[1]
print(lstm.units, lstm.return_sequences, lstm.cell.kernel.shape, lstm.activation.__name__, lstm.get_config()["recurrent_activation"])
print(model.layers[0].kernel_size, model.layers[4].layer.units, isinstance(lstm, layers.RNN))
