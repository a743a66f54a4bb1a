# tpulab: target=tpu-vm
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

losses = strategy.experimental_distribute_values_from_function(lambda context: tf.constant([1.0, 3.0]) * (context.replica_id_in_sync_group + 1))


def averages(per_example):
    return (
        tf.nn.compute_average_loss(per_example),
        tf.nn.compute_average_loss(per_example, global_batch_size=32),
        tf.nn.compute_average_loss(per_example, sample_weight=tf.constant([1.0, 0.5])),
        tf.reduce_mean(per_example),
    )


for result in tf.function(lambda: strategy.run(averages, args=(losses,)))():
    print(float(result.values[0]), float(strategy.reduce("SUM", result, axis=None)))
print([float(value) for value in averages(tf.constant([1.0, 3.0]))])
try:
    tf.nn.compute_average_loss(tf.constant(1.0))
except ValueError:
    print("ValueError")
