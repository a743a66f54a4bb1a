# tpulab: target=cpu
import tensorflow as tf

for strategy in (tf.distribute.get_strategy(), tf.distribute.OneDeviceStrategy("/cpu:0"), tf.distribute.MirroredStrategy(["/cpu:0"])):
    with strategy.scope():
        weight = tf.Variable(1.0)
        optimizer = tf.keras.optimizers.SGD(0.1)

    def step(x):
        with tf.GradientTape() as tape:
            loss = tf.nn.compute_average_loss(tf.square(weight * x - 1), global_batch_size=2)
        optimizer.apply_gradients([(tape.gradient(loss, weight), weight)])
        print("eager", x.numpy(), int(tf.distribute.get_replica_context().replica_id_in_sync_group))
        return loss

    dataset = tf.data.Dataset.from_tensor_slices([1.0, 2.0, 3.0]).batch(2)
    for batch in strategy.experimental_distribute_dataset(dataset):
        loss = strategy.run(step, args=(batch,))
        print(strategy.reduce("SUM", loss, axis=None).numpy(), len(strategy.experimental_local_results(loss)))
    print(strategy.num_replicas_in_sync, weight.numpy(), strategy.reduce("MEAN", batch, axis=0).numpy())
