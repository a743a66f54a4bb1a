# tpulab: target=cpu
import numpy as np
import tensorflow as tf


class Clip(tf.keras.layers.Layer):
    @tf.function
    def call(self, x):
        if tf.reduce_max(tf.abs(x)) > 1:
            x = x / tf.reduce_max(tf.abs(x))
        return x


class Plain(tf.keras.layers.Layer):
    def call(self, x):
        return x if tf.reduce_sum(x) > 0 else -x


def fold(n):
    if n % 2 == 0:
        return n // 2
    return n * 3 + 1


print(list(map(int, tf.data.Dataset.range(6).map(fold).filter(lambda n: n > 0 and n != 10))))

model = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dense(2, kernel_initializer="ones"), Clip()])
model.compile(optimizer=tf.keras.optimizers.SGD(0.1), loss="mse")
x = np.array([[0.1, 0.2], [0.2, 0.1], [3.0, 1.0], [1.0, 1.0]], "float32")
print(model.predict(x, batch_size=2, verbose=0))
print(model.fit(x, x / 4, batch_size=2, epochs=2, shuffle=False, verbose=0).history["loss"])

plain = Plain()
print(plain(-x[:1]).numpy())
for attempt in (lambda: tf.function(lambda v: plain(v))(-x[:1]).numpy(), lambda: Plain()(tf.keras.Input((2,))).shape):
    try:
        print(attempt())
    except TypeError as error:
        print(type(error).__name__)
