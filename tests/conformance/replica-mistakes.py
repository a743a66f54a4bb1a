# tpulab: target=tpu-vm
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

values = strategy.experimental_distribute_values_from_function(lambda context: tf.constant(1.0))
distributed = strategy.experimental_distribute_dataset(tf.data.Dataset.range(32).batch(16))


@tf.function
def breaks():
    for batch in distributed:
        break


@tf.function
def enumerates():
    for step, batch in enumerate(distributed):
        pass


attempts = {
    "numpy": lambda: values.numpy(),
    "add": lambda: values + 1,
    "float": lambda: float(values),
    "op": lambda: tf.reduce_sum(values),
    "args": lambda: strategy.run(tf.function(tf.square), args=values),
    "plain": lambda: strategy.reduce("SUM", tf.constant(1.0), axis=None),
    "mean": lambda: strategy.reduce("MEAN", tf.constant(1.0), axis=None),
    "name": lambda: strategy.reduce("MAX", values, axis=None),
    "axis": lambda: strategy.reduce("SUM", values, axis=0),
    "gather": lambda: strategy.gather(values, axis=0),
    "unbatched": lambda: next(iter(strategy.experimental_distribute_dataset(tf.data.Dataset.range(8)))),
    "break": breaks,
    "enumerate": enumerates,
}
for name, attempt in attempts.items():
    try:
        print(name, attempt())
    except Exception as error:
        print(name, type(error).__name__)
