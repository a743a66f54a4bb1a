# tpulab: target=cpu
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


ten_steps("clipnorm", keras.optimizers.SGD(0.2, clipnorm=0.3))
ten_steps("clipvalue", keras.optimizers.SGD(0.2, clipvalue=0.1))
ten_steps("global_clipnorm", keras.optimizers.SGD(0.2, global_clipnorm=0.5))
ten_steps("weight_decay", keras.optimizers.SGD(0.1, weight_decay=0.3))
optimizer = keras.optimizers.AdamW(0.05, weight_decay=1.0)
optimizer.exclude_from_weight_decay(var_names=["bias"])
ten_steps("without bias", optimizer)
