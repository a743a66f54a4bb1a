# tpulab: target=tpu-vm
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)


@tf.function
def run():
    def step():
        context = tf.distribute.get_replica_context()
        replica = context.replica_id_in_sync_group
        value = tf.cast(replica, tf.float32)
        total = context.all_reduce(tf.distribute.ReduceOp.SUM, value)
        mean, square = context.all_reduce("MEAN", [value, value * value])
        gathered = context.all_gather(tf.stack([value, -value]), axis=0)
        return replica, total - value, mean + square, gathered

    return strategy.run(step)


for result in run()[:3]:
    print([part.numpy().item() for part in result.values])
print(run()[3].values[5])
print(tf.distribute.has_strategy(), tf.distribute.get_replica_context().num_replicas_in_sync)
with strategy.scope():
    print(tf.distribute.has_strategy(), tf.distribute.in_cross_replica_context(), tf.distribute.get_replica_context())
    print(tf.distribute.get_strategy() is strategy, len(strategy.extended.worker_devices))
