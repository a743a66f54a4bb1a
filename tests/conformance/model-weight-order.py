# tpulab: target=cpu
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


class Block(layers.Layer):
    def __init__(self):
        super().__init__()
        self.norm = layers.BatchNormalization()
        self.parts = {"wide": layers.Dense(3), "narrow": [layers.Dense(2, use_bias=False)]}
        self.total = self.add_weight(name="total", shape=(), initializer="zeros", trainable=False)
        self.gain = self.add_weight(name="gain", shape=(1,), initializer="ones")

    def call(self, x):
        return self.parts["narrow"][0](self.parts["wide"](self.norm(x))) * self.gain


class Net(keras.Model):
    def __init__(self):
        super().__init__()
        self.offset = tf.Variable([0.0, 1.0], name="offset")
        self.block = Block()
        self.head = layers.Dense(5)
        self.scale = self.add_weight(name="scale", shape=(1, 1))

    def call(self, x):
        return self.head(self.block(x) + self.offset) * self.scale


net = Net()
net(tf.ones((2, 4)))
for weights in [net.weights, net.trainable_weights, net.non_trainable_weights]:
    print([tuple(w.shape) for w in weights])
print([layer.name for layer in net.layers], [w.name for w in net.head.weights])
