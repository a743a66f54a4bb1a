# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def fixed(model):
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


class Chatty(keras.Model):
    def __init__(self):
        super().__init__()
        self.dense = keras.layers.Dense(1)

    def call(self, inputs):
        return self.dense(inputs)

    def compute_loss(self, x=None, y=None, y_pred=None, sample_weight=None):
        loss = super().compute_loss(x, y, y_pred, sample_weight)
        print("loss", loss.numpy(), y_pred.shape)
        return 2 * loss


model = Chatty()
model(x)
fixed(model).compile(keras.optimizers.SGD(0.1), "mse", run_eagerly=True)
print(model.run_eagerly, model.fit(x, y, batch_size=8, epochs=2, shuffle=False, verbose=0).history)
