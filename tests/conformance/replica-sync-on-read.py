# tpulab: target=tpu-vm
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

with strategy.scope():
    on_read = dict(synchronization=tf.VariableSynchronization.ON_READ, trainable=False)
    total = tf.Variable(0.0, aggregation=tf.VariableAggregation.SUM, **on_read)
    mean = tf.Variable(0.0, aggregation=tf.VariableAggregation.MEAN, **on_read)


@tf.function
def step(batch):
    def count(rows):
        total.assign_add(tf.reduce_sum(rows))
        mean.assign(tf.reduce_max(rows))
        return total + 0.0

    return strategy.run(count, args=(batch,))


for batch in strategy.experimental_distribute_dataset(tf.data.Dataset.from_tensor_slices(tf.range(32.0)).batch(16)):
    print([float(own) for own in step(batch).values], total.numpy(), mean.numpy())
total.assign(16.0)
print(total.numpy(), [float(copy.numpy()) for copy in total.values])
try:
    total.assign_add(1.0)
except ValueError:
    print("ValueError")
