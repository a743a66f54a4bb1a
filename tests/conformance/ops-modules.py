# tpulab: target=cpu
import tensorflow as tf


class Dense(tf.Module):
    def __init__(self, size, name=None):
        super().__init__(name=name)
        self.size = size
        self.calls = tf.Variable(0, trainable=False, name="calls")

    def __call__(self, x):
        if not hasattr(self, "w"):
            self.w = tf.Variable(tf.ones([x.shape[-1], self.size]), name="w")
            self.b = tf.Variable(tf.zeros([self.size]), name="b")
        self.calls.assign_add(1)
        return tf.nn.relu(x @ self.w + self.b)


class TinyMLP(tf.Module):
    def __init__(self):
        super().__init__()
        self.layers = [Dense(3, name="hidden"), Dense(1)]
        self.scale = tf.Variable(2.0, name="scale")

    def __call__(self, x):
        for layer in self.layers:
            x = layer(x)
        return x * self.scale


model = TinyMLP()
print(model.name, [m.name for m in model.submodules], len(model.variables))
print(model(tf.constant([[1.0, 2.0]])))
print([(v.name, v.shape.as_list()) for v in model.trainable_variables])
print(model.non_trainable_variables)
