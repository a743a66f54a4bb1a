# tpulab: target=cpu tf=2.18
import numpy as np
import keras
from tensorflow.keras import layers
from keras import ops


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


class Sampling(layers.Layer):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.seed_generator = keras.random.SeedGenerator(1337)

    def call(self, inputs):
        mean, log_variance = inputs
        noise = keras.random.normal(shape=(ops.shape(mean)[0], ops.shape(mean)[1]), seed=self.seed_generator)
        self.add_loss(-0.5 * ops.mean(ops.sum(1 + log_variance - ops.square(mean) - ops.exp(log_variance), axis=1)))
        return mean + 0.0 * ops.exp(0.5 * log_variance) * noise


inputs = keras.Input((4,))
hidden = ops.relu(layers.Dense(3)(ops.log1p(ops.abs(inputs))))
code = Sampling()([layers.Dense(2)(hidden), layers.Dense(2)(hidden)])
outputs = ops.concatenate([code, ops.mean(code, axis=-1, keepdims=True), ops.max(hidden, axis=1, keepdims=True)], axis=1)
print(outputs.shape, ops.shape(inputs))
model = keras.Model(inputs, outputs)
fill(model)
x = np.linspace(-2, 2, 16).reshape(4, 4)
model.compile("sgd", "mse")
print([f"{loss:.5f}" for loss in model.fit(x, x, epochs=3, verbose=0).history["loss"]])
counter = keras.Variable(0.0, trainable=False)
counter.assign_add(2.0)
print(counter.numpy(), keras.config.floatx())
