# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def fixed(model):
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


@keras.utils.register_keras_serializable()
class Net(keras.Model):
    def __init__(self, units=3, **kwargs):
        super().__init__(**kwargs)
        self.units = units
        self.hidden, self.head = keras.layers.Dense(units, activation="tanh"), keras.layers.Dense(1)

    def call(self, inputs):
        return self.head(self.hidden(inputs))

    def get_config(self):
        return {"units": self.units}


model = Net(5)
model(x)
fixed(model).compile("rmsprop", "mse")
model.fit(x, y, verbose=0)
model.save("net.keras")
loaded = keras.models.load_model("net.keras")
print(loaded.units, loaded.evaluate(x, y, verbose=0), model.evaluate(x, y, verbose=0))
model.save_weights("net.weights.h5")
other = Net(5)
other(x)
other.load_weights("net.weights.h5")
print(other.predict(x[:2], verbose=0))
