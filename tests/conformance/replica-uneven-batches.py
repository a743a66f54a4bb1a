# tpulab: target=tpu-vm
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)


def shares(dataset):
    for batch in strategy.experimental_distribute_dataset(dataset):
        print([part.numpy().tolist() for part in strategy.experimental_local_results(batch)])


shares(tf.data.Dataset.range(21).batch(16))
shares(tf.data.Dataset.range(12).batch(12))
shares(tf.data.Dataset.range(12).batch(12, drop_remainder=True))


@tf.function
def step(batch):
    means = strategy.run(tf.reduce_mean, args=(batch,))
    return means, strategy.reduce("MEAN", batch, axis=0), strategy.reduce("SUM", batch, axis=0)


for batch in strategy.experimental_distribute_dataset(tf.data.Dataset.from_tensor_slices(tf.range(19.0)).batch(16)):
    means, mean, total = step(batch)
    print([float(m) for m in means.values], float(mean), float(total))
