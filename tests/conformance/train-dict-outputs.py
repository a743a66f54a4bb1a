# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def fixed(model):
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


class TwoHeads(keras.Model):
    def __init__(self):
        super().__init__()
        self.first, self.second = keras.layers.Dense(1), keras.layers.Dense(2)

    def call(self, inputs):
        return {"total": self.first(inputs), "pair": self.second(inputs)}


model = TwoHeads()
model(x)
fixed(model).compile(keras.optimizers.SGD(0.1), {"total": "mse", "pair": "mae"}, metrics={"total": ["mae"]})
print(model.fit(x, {"total": y, "pair": x[:, :2]}, epochs=2, batch_size=10, shuffle=False, verbose=0).history)
print({name: value.shape for name, value in model.predict(x, verbose=0).items()})
