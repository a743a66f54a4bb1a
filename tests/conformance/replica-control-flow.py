# tpulab: target=tpu-vm
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

values = strategy.experimental_distribute_values_from_function(lambda context: tf.constant(float(context.replica_id_in_sync_group)))
with strategy.scope():
    weight = tf.Variable(2.0)


@tf.function
def step(x):
    with tf.GradientTape() as tape:
        y = x * weight
        if x > 3:
            y = y * weight
        while y > 10:
            y = y / 2
    return y, tape.gradient(y, weight)


for result in strategy.run(step, args=(values,)):
    print([float(part) for part in result.values])
