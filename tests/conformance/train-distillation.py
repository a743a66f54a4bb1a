# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :3].argmax(axis=1)

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


class Distiller(keras.Model):
    def __init__(self, student, teacher):
        super().__init__()
        self.student, self.teacher = student, teacher

    def compile(self, optimizer, metrics, temperature=3):
        super().compile(optimizer=optimizer, metrics=metrics)
        self.temperature, self.divergence = temperature, keras.losses.KLDivergence()

    def compute_loss(self, x=None, y=None, y_pred=None, sample_weight=None, allow_empty=False):
        soft = tf.nn.softmax(3 * self.teacher(x, training=False) / self.temperature)
        return self.divergence(soft, tf.nn.softmax(y_pred / self.temperature)) * self.temperature ** 2

    def call(self, x):
        return self.student(x)


teacher = network(3)
teacher.trainable = False
model = Distiller(network(3), teacher)
model.compile(keras.optimizers.SGD(0.5), [keras.metrics.SparseCategoricalAccuracy()])
print(model.fit(x, y, epochs=3, verbose=0).history, model.evaluate(x, y, verbose=0))
