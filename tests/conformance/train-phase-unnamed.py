# tpulab: target=cpu
# Keras 3's `fit` trains in inference mode if the model's `call` does not name `training`.
import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


class Base(keras.Model):
    def __init__(self):
        super().__init__()
        self.norm = layers.BatchNormalization(momentum=0.5)
        self.dense = layers.Dense(1, kernel_initializer="ones")


class Unnamed(Base):
    def call(self, inputs):
        return self.dense(self.norm(inputs))


class Keywords(Base):
    def call(self, inputs, **options):
        return self.dense(self.norm(inputs))


class Named(Base):
    def call(self, inputs, training=None):
        return self.dense(self.norm(inputs))


x = np.sin(np.arange(8, dtype="float32")).reshape(4, 2)
for make in (Unnamed, Keywords, Named, lambda: keras.Sequential([Unnamed()])):
    model = make()
    model.compile("sgd", "mse")
    print(model.fit(x, x[:, :1], epochs=2, shuffle=False, verbose=0).history)
    print(model.predict(x, verbose=0).ravel().tolist())
    print(model(x, training=True).numpy().ravel().tolist())
