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


ten_steps("adagrad", keras.optimizers.Adagrad(0.1))
ten_steps("adagrad start", keras.optimizers.Adagrad(0.1, initial_accumulator_value=1.0))
ten_steps("adadelta", keras.optimizers.Adadelta(5.0, rho=0.9, epsilon=1e-5))
ten_steps("lion", keras.optimizers.Lion(0.02))
ten_steps("lion default", keras.optimizers.Lion())
ten_steps("ftrl", keras.optimizers.Ftrl(0.3))
ten_steps("ftrl penalties", keras.optimizers.Ftrl(0.3, l1_regularization_strength=0.01, l2_regularization_strength=0.1, beta=0.1))
