# tpulab: target=tpu-vm tf=2.18
import numpy as np
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

x = np.random.rand(64, 4).astype("float32")
with strategy.scope():
    optimizer = tf.keras.optimizers.SGD()
    model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(1)])


@tf.function
def step(inputs):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(model(inputs)))
    gradients = [g / 8 for g in tape.gradient(loss, model.trainable_variables)]
    optimizer.apply_gradients(zip(gradients, model.trainable_variables))


for batch in strategy.experimental_distribute_dataset(tf.data.Dataset.from_tensor_slices(x).batch(32)):
    strategy.run(step, args=(batch,))
