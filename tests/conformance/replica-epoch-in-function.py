# tpulab: target=tpu-vm
import numpy as np
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

with strategy.scope():
    scale = tf.Variable([1.0, 1.0])
    optimizer = tf.keras.optimizers.Adam(0.1)
    error = tf.keras.metrics.MeanAbsoluteError()
    loss_object = tf.keras.losses.MeanSquaredError(reduction="none")
x = np.arange(40, dtype="float32").reshape(20, 2) / 40
distributed = strategy.experimental_distribute_dataset(tf.data.Dataset.from_tensor_slices((x, x * [2, -1])).batch(16))


def step(features, labels):
    labels = tf.cast(labels, tf.float32)
    with tf.GradientTape() as tape:
        predictions = features * scale
        loss = tf.nn.compute_average_loss(loss_object(labels, predictions), global_batch_size=16)
        loss += tf.nn.scale_regularization_loss(0.01 * tf.reduce_sum(scale**2))
    optimizer.apply_gradients(zip(tape.gradient(loss, [scale]), [scale]))
    error.update_state(labels, predictions)
    return loss


@tf.function
def epoch(dataset):
    total, batches = 0.0, 0
    for batch in dataset:
        total += strategy.reduce(tf.distribute.ReduceOp.SUM, strategy.run(step, args=batch), axis=None)
        batches += 1
    return total / tf.cast(batches, tf.float32)


for _ in range(3):
    print(float(epoch(distributed)), float(error.result()), scale.numpy())
