# tpulab: target=tpu-vm
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

kinds = tf.VariableAggregation
with strategy.scope():
    variables = [tf.Variable(1.0, aggregation=kind) for kind in (kinds.SUM, kinds.MEAN, kinds.ONLY_FIRST_REPLICA, kinds.NONE)]


def own_value():
    return tf.cast(tf.distribute.get_replica_context().replica_id_in_sync_group + 1, tf.float32)


@tf.function
def add():
    strategy.run(lambda: [variable.assign_add(own_value()) for variable in variables] and None)


@tf.function
def replace():
    strategy.run(lambda: [variable.assign(own_value()) for variable in variables] and None)


for update in (add, add, replace):
    update()
    print([float(variable.numpy()) for variable in variables])
    print([float(copy.numpy()) for copy in strategy.experimental_local_results(variables[3])])
variables[3].assign(5.0)
print([float(copy.numpy()) for copy in variables[3].values])
