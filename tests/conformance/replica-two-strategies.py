# tpulab: target=tpu-vm
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver.connect(tpu="local")
first, second = tf.distribute.TPUStrategy(resolver), tf.distribute.TPUStrategy(resolver)

for name, strategy in [("same", first), ("other", second)]:
    with first.scope():
        model = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dense(1)])
    try:
        with strategy.scope():
            model.compile("sgd", "mse")
        print(name, "compiles")
    except RuntimeError as error:
        print(name, str(error).split(":")[0])
