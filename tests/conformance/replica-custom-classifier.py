# tpulab: target=tpu-vm tf=2.15
import numpy as np
import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)

with strategy.scope():
    model = tf.keras.Sequential([tf.keras.Input((1,), dtype="int32"), tf.keras.layers.Embedding(6, 3, embeddings_initializer="zeros"), tf.keras.layers.Flatten()])
    optimizer = tf.keras.optimizers.RMSprop(0.05)
    loss_object = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True, reduction="none")
    accuracy = tf.keras.metrics.SparseCategoricalAccuracy()
    test_loss = tf.keras.metrics.Mean()
ids = (np.arange(44) % 6).astype("int32")
dataset = strategy.experimental_distribute_dataset(tf.data.Dataset.from_tensor_slices((ids[:, None], ids % 3)).batch(16))


def train_step(inputs):
    x, y = inputs
    with tf.GradientTape() as tape:
        logits = model(x, training=True)
        loss = tf.nn.compute_average_loss(loss_object(y, logits), global_batch_size=16)
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
    return loss


def test_step(inputs):
    x, y = inputs
    test_loss.update_state(loss_object(y, model(x)))
    accuracy.update_state(y, model(x))


distributed_train = tf.function(lambda inputs: strategy.reduce("SUM", strategy.run(train_step, args=(inputs,)), axis=None))
distributed_test = tf.function(lambda inputs: strategy.run(test_step, args=(inputs,)))
for epoch in range(2):
    total = sum(distributed_train(batch) for batch in dataset)
    for batch in dataset:
        distributed_test(batch)
    print(f"{total / 3:.4f} {test_loss.result():.4f} {accuracy.result() * 100:.1f}")
    test_loss.reset_state()
    accuracy.reset_state()
