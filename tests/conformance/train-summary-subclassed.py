# tpulab: target=cpu
import numpy as np
from tensorflow import keras


def attempt(name, action):
    try:
        action()
        print(name, "works")
    except Exception as error:
        print(name, type(error).__name__)


class Net(keras.Model):
    def __init__(self):
        super().__init__()
        self.hidden, self.drop, self.head = keras.layers.Dense(4), keras.layers.Dropout(0.5), keras.layers.Dense(2)

    def call(self, inputs):
        return self.head(self.drop(self.hidden(inputs)))


model = Net()
attempt("unbuilt", model.summary)
model(np.ones((3, 5), "float32"))
model.summary()
later = keras.Sequential([keras.layers.Dense(2)])
attempt("unbuilt", later.summary)
later(np.ones((3, 5), "float32"))
later.summary()
