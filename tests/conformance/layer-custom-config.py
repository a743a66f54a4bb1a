# tpulab: target=cpu tf=2.18
from tensorflow import keras
from tensorflow.keras import layers


def attempt(action, words=""):
    try:
        action()
        print("no error")
    except Exception as error:
        print(type(error).__name__, words in str(error))


class Scale(layers.Layer):
    def __init__(self, factor, shift=0.5, **kwargs):
        super().__init__(**kwargs)
        self.factor, self.shift = factor, shift

    def call(self, x):
        return x * self.factor + self.shift


@keras.utils.register_keras_serializable(package="Demo")
class Block(layers.Layer):
    def __init__(self, units, activation=None, **kwargs):
        super().__init__(**kwargs)
        self.units, self.activation = units, keras.activations.get(activation)
        self.dense = layers.Dense(units)

    def call(self, x):
        return self.activation(self.dense(x))

    def get_config(self):
        return {**super().get_config(), "units": self.units, "activation": keras.activations.serialize(self.activation)}


print({key: value for key, value in sorted(Scale(2.0).get_config().items()) if key in ("factor", "shift")})
block = Block.from_config(Block(3, "relu", name="block").get_config())
print(block.name, block.units, block.activation.__name__, keras.utils.get_registered_name(Block))
model = keras.Sequential([keras.Input((2,)), Block(3), Scale(2.0)])
attempt(lambda: keras.Sequential.from_config(model.get_config()), "Scale")
print(keras.Sequential.from_config(model.get_config(), custom_objects={"Scale": Scale}).layers[1].factor)
with keras.utils.custom_object_scope({"Scale": Scale}):
    print(keras.models.model_from_json(model.to_json()).count_params())
