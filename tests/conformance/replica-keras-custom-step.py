# tpulab: target=tpu-vm
import numpy as np
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)


class Shift(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.shift = self.add_weight(name="shift", shape=(2,), initializer="zeros")
        self.tracker = tf.keras.metrics.Mean(name="loss")

    def call(self, x):
        return x + self.shift

    def train_step(self, data):
        x, y = data
        with tf.GradientTape() as tape:
            each = tf.reduce_sum(tf.square(self(x) - y), axis=1)
            loss = tf.nn.compute_average_loss(each, global_batch_size=16)
        self.optimizer.apply_gradients(zip(tape.gradient(loss, [self.shift]), [self.shift]))
        self.tracker.update_state(each)
        return {}


with strategy.scope():
    model = Shift()
    model.compile(optimizer=tf.keras.optimizers.SGD(0.1))
x = np.arange(64, dtype="float32").reshape(32, 2) / 64
model.fit(tf.data.Dataset.from_tensor_slices((x, 2 * x)).batch(16), epochs=2, verbose=0)
print(model.shift.numpy(), float(model.tracker.result()))
print(model.predict(x[:16], batch_size=16, verbose=0)[-1])
