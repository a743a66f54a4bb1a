# tpulab: target=tpu-vm
import numpy as np
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

table = np.arange(16.0, dtype="float32").reshape(8, 2)
rows = strategy.experimental_distribute_values_from_function(lambda context: tf.constant(table[context.replica_id_in_sync_group]))
ids = strategy.experimental_distribute_values_from_function(lambda context: context.replica_id_in_sync_group)
print(strategy.experimental_local_results(ids))
print(rows)


@tf.function
def step(row, scale=1.0):
    return {"sum": tf.reduce_sum(row) * scale, "row": row[tf.newaxis]}


results = strategy.run(step, args=(rows,), kwargs={"scale": 2.0})
print(strategy.reduce(tf.distribute.ReduceOp.SUM, results["sum"], axis=None))
print(strategy.reduce(tf.distribute.ReduceOp.MEAN, rows, axis=None))
print(strategy.gather(results["row"], axis=1))
print(strategy.experimental_local_results(results)[3])
