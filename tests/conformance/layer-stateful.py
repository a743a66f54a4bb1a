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


x = np.linspace(-1, 1, 12).reshape(2, 3, 2).astype("float32")
for kind in [layers.LSTM, layers.GRU]:
    recurrent = kind(2, stateful=True)
    model = keras.Sequential([keras.Input(batch_shape=(2, 3, 2)), recurrent])
    fill(model)
    print(len(model.weights))
    show(model(x))
    show(model.predict(x, batch_size=2, verbose=0))
    show(recurrent.states[0].numpy())
    recurrent.reset_states()
    show(model(x))
attempt(lambda: model.reset_states())
attempt(lambda: keras.Sequential([keras.Input((3, 2)), layers.LSTM(2, stateful=True)]), "batch size")
attempt(lambda: layers.LSTM(2, stateful=True, batch_input_shape=(2, 3, 2)), "Unrecognized keyword arguments")
