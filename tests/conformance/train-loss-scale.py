# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


optimizer = keras.mixed_precision.LossScaleOptimizer(keras.optimizers.SGD(0.1), dynamic_growth_steps=3)
model = network()
model.compile(optimizer, "mse")
print(model.fit(x, y, epochs=5, verbose=0).history, float(optimizer.learning_rate))
print(model.train_on_batch(x, y * 1e36), model.evaluate(x, y, verbose=0), int(optimizer.iterations))
keras.mixed_precision.set_global_policy("mixed_float16")
model = network()
model.compile(keras.optimizers.SGD(0.1), "mse")
print(isinstance(model.optimizer, keras.mixed_precision.LossScaleOptimizer))
print([round(loss, 1) for loss in model.fit(x, y, epochs=4, verbose=0).history["loss"]])
