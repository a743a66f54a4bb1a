# tpulab: target=tpu-node tf=2.4
import numpy as np
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver()
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

x = np.random.rand(64, 4).astype("float32")
with strategy.scope():
    model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(4)])
    model.compile("sgd", "mse")
options = tf.train.CheckpointOptions(experimental_io_device="/job:localhost")
saver = tf.keras.callbacks.ModelCheckpoint("best", save_weights_only=True, options=options)
model.fit(x, x, callbacks=[saver], verbose=0)
model.load_weights("best", options=options)
model.save("whole", options=tf.saved_model.SaveOptions(experimental_io_device="/job:localhost"))
