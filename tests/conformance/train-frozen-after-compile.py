# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


critic = network()
critic.compile(keras.optimizers.SGD(0.1), "mse")
print(critic.train_on_batch(x, y))
critic.trainable = False
maker = keras.Sequential([keras.Input((4,)), keras.layers.Dense(4, kernel_initializer="ones")])
combined = keras.Sequential([maker, critic])
combined.compile(keras.optimizers.SGD(0.1), "mse")
for _ in range(3):
    print(critic.train_on_batch(x, y), combined.train_on_batch(x, y))
print(len(combined.trainable_weights))
