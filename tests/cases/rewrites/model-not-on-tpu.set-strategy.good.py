# tpulab: target=tpu-vm tf=2.18
import numpy as np
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

x = np.random.rand(64, 4).astype("float32")
tf.distribute.experimental_set_strategy(strategy)
model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(4)])
model.compile("sgd", "mse")
model.fit(x, x, verbose=0)
