# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :1] * 2 - x[:, 1:2] + 0.5

def attempt(name, action):
    try:
        action()
        print(name, "works")
    except Exception as error:
        print(name, type(error).__name__)


class Scaled(keras.layers.Layer):
    def __init__(self, factor, **kwargs):
        super().__init__(**kwargs)
        self.factor = factor

    def call(self, inputs):
        return inputs * self.factor

    def get_config(self):
        return {**super().get_config(), "factor": self.factor}


@keras.utils.register_keras_serializable()
def cubed(y_true, y_pred):
    return tf.reduce_mean(tf.abs(y_true - y_pred) ** 3, axis=-1)


model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1, kernel_initializer="ones"), Scaled(0.5)])
model.compile("sgd", cubed)
model.save("custom.keras")
attempt("unknown layer", lambda: keras.models.load_model("custom.keras"))
print(keras.models.load_model("custom.keras", custom_objects={"Scaled": Scaled}).evaluate(x, y, verbose=0))
with keras.utils.custom_object_scope({"Scaled": Scaled}):
    print(keras.models.load_model("custom.keras").layers[-1].factor)
keras.Sequential([keras.Input((4,)), keras.layers.Lambda(lambda t: t * 2)]).save("lambda.keras")
attempt("lambda", lambda: keras.models.load_model("lambda.keras"))
