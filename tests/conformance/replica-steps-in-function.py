# tpulab: target=tpu-vm
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

with strategy.scope():
    weight = tf.Variable(0.0)
    optimizer = tf.keras.optimizers.SGD(0.002)
    losses = tf.keras.metrics.Mean()
dataset = tf.data.Dataset.from_tensor_slices(tf.range(32.0) / 4).map(lambda x: (x, 3 * x)).repeat()
per_replica = strategy.distribute_datasets_from_function(lambda _: dataset.batch(2, drop_remainder=True))


@tf.function
def train_steps(iterator, steps):
    def step(inputs):
        x, y = inputs
        with tf.GradientTape() as tape:
            loss = tf.nn.compute_average_loss(tf.square(weight * x - y), global_batch_size=16)
        optimizer.apply_gradients([(tape.gradient(loss, weight), weight)])
        losses.update_state(loss * strategy.num_replicas_in_sync)

    for _ in tf.range(steps):
        strategy.run(step, args=(next(iterator),))


iterator = iter(per_replica)
for epoch in range(3):
    train_steps(iterator, tf.convert_to_tensor(4))
    print(int(optimizer.iterations.numpy()), float(weight.numpy()), float(losses.result()))
    losses.reset_state()
