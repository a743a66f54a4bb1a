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


class Hits(keras.metrics.Metric):
    def __init__(self, name="hits", **kwargs):
        super().__init__(name=name, **kwargs)
        self.hits = self.add_weight(name="hits", initializer="zeros")

    def update_state(self, y_true, y_pred, sample_weight=None):
        y_pred = tf.reshape(tf.argmax(y_pred, axis=1), (-1,))
        same = tf.cast(tf.reshape(tf.cast(y_true, "int64"), (-1,)) == y_pred, "float32")
        self.hits.assign_add(tf.reduce_sum(same))

    def result(self):
        return self.hits

    def reset_state(self):
        self.hits.assign(0.0)


def confidence(y_true, y_pred):
    return tf.reduce_max(y_pred, axis=-1)


model = network(3, "softmax")
model.compile(keras.optimizers.Adam(0.05), "sparse_categorical_crossentropy", metrics=[Hits(), confidence, "acc"])
print(model.metrics_names)
print(model.fit(x, y, batch_size=8, epochs=3, shuffle=False, verbose=0).history)
print(model.metrics_names, model.evaluate(x, y, verbose=0))
