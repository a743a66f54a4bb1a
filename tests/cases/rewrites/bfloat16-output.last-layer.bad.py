# tpulab: target=tpu-vm tf=2.18
import numpy as np
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

x = np.random.rand(64, 4).astype("float32")
tf.keras.mixed_precision.set_global_policy("mixed_bfloat16")
with strategy.scope():
    inputs = tf.keras.Input((4,))
    scores = tf.keras.layers.Dense(4)(inputs)
    outputs = tf.keras.layers.Rescaling(100.0)(scores)  # expect: bfloat16-output
    model = tf.keras.Model(inputs, outputs)
    model.compile("sgd", "mse")
model.fit(x, x, verbose=0)
