# tpulab: target=tpu-vm
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)


def dataset_fn(context):
    print(context.num_replicas_in_sync, context.num_input_pipelines, context.input_pipeline_id)
    size = context.get_per_replica_batch_size(16)
    dataset = tf.data.Dataset.range(21).shard(context.num_input_pipelines, context.input_pipeline_id)
    return dataset.map(lambda i: {"id": i, "square": i * i}).batch(size)


distributed = strategy.distribute_datasets_from_function(dataset_fn)
for batch in distributed:
    print([part.numpy().tolist() for part in batch["id"].values])
    print(strategy.gather(batch["square"], axis=0).numpy())

try:
    strategy.distribute_datasets_from_function(lambda context: context.get_per_replica_batch_size(12))
except ValueError as error:
    print(error)
