# tpulab: target=tpu-vm
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

dataset = tf.data.Dataset.from_tensor_slices((tf.ones([20, 3]), tf.range(20)))
distributed = strategy.experimental_distribute_dataset(dataset.batch(16))
print(distributed.element_spec[1])
print(strategy.experimental_distribute_dataset(dataset.batch(16, drop_remainder=True)).element_spec[1])


@tf.function(input_signature=[distributed.element_spec])
def step(batch):
    rows = strategy.run(lambda x, y: tf.shape(x)[0], args=batch)
    return strategy.reduce("SUM", rows, axis=None)


print([int(step(batch)) for batch in distributed], step.experimental_get_tracing_count())


@tf.function
def count_all(iterator):
    count = 0
    for _ in tf.range(10):
        optional = iterator.get_next_as_optional()
        if not optional.has_value():
            break
        count += step(optional.get_value())
    return count


print(count_all(iter(distributed)))
