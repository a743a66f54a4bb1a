# tpulab: target=tpu-vm
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

with strategy.scope():
    drifting, synced = tf.Variable(0.0), tf.Variable(0.0)
targets = strategy.experimental_distribute_values_from_function(lambda context: tf.constant(float(context.replica_id_in_sync_group)))


@tf.function
def step(target):
    def on_replica(target):
        with tf.GradientTape() as tape:
            loss = (drifting - target) ** 2 + (synced - target) ** 2
        own, shared = tape.gradient(loss, [drifting, synced])
        drifting.assign_sub(0.25 * own)
        synced.assign_sub(0.25 * tf.distribute.get_replica_context().all_reduce(tf.distribute.ReduceOp.MEAN, shared))
        return loss

    return strategy.reduce(tf.distribute.ReduceOp.MEAN, strategy.run(on_replica, args=(target,)), axis=None)


for _ in range(3):
    print(step(targets).numpy())
for variable in (drifting, synced):
    print([copy.numpy().item() for copy in strategy.experimental_local_results(variable)])
print(tf.distribute.ReduceOp.SUM, strategy.num_replicas_in_sync)
