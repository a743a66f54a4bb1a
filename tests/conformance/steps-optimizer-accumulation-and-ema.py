# tpulab: target=cpu tf=2.18
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


def ten_steps(name, optimizer):
    model = network()
    model.compile(optimizer, "mse")
    print(name, model.fit(x, y, batch_size=20, epochs=10, shuffle=False, verbose=0).history["loss"])


ten_steps("accumulation", keras.optimizers.Adam(0.05, gradient_accumulation_steps=3))
ten_steps("ema", keras.optimizers.SGD(0.1, use_ema=True, ema_momentum=0.5, ema_overwrite_frequency=4))
ten_steps("loss scale", keras.optimizers.SGD(0.1, loss_scale_factor=128.0))
model = network()
model.compile(keras.optimizers.SGD(0.1, use_ema=True, ema_momentum=0.8), "mse")
model.fit(x, y, epochs=5, verbose=0)
print(model.evaluate(x, y, verbose=0))
