# tpulab: target=cpu tf=2.15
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


legacy = keras.optimizers.legacy
ten_steps("sgd", legacy.SGD(lr=0.05, momentum=0.9, decay=0.1, nesterov=True))
ten_steps("adam", legacy.Adam(0.05, amsgrad=True))
ten_steps("rmsprop", legacy.RMSprop(0.02, epsilon=1e-2))
ten_steps("rmsprop momentum", legacy.RMSprop(0.02, momentum=0.5, epsilon=1e-2))
ten_steps("adagrad", legacy.Adagrad(0.1, epsilon=1e-2))
ten_steps("adadelta", legacy.Adadelta(5.0))
ten_steps("adamax", legacy.Adamax(0.05))
ten_steps("lr is ignored", keras.optimizers.SGD(lr=0.5))
