# tpulab: target=cpu
import numpy as np
import tensorflow as tf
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


class Warmup(keras.optimizers.schedules.LearningRateSchedule):
    def __init__(self, peak, steps):
        super().__init__()
        self.peak, self.steps = peak, steps

    def __call__(self, step):
        step = tf.cast(step, tf.float32) + 1
        return self.peak * tf.minimum(step / self.steps, tf.math.rsqrt(step / self.steps))


schedules = keras.optimizers.schedules
for schedule in (schedules.ExponentialDecay(0.2, 3, 0.5), schedules.CosineDecay(0.2, 8), Warmup(0.2, 4)):
    optimizer = keras.optimizers.SGD(schedule)
    print(float(optimizer.learning_rate))
    ten_steps(type(schedule).__name__, optimizer)
    print(int(optimizer.iterations), float(optimizer.learning_rate))
