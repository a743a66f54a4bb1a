# tpulab: target=cpu
import tensorflow as tf

x = tf.reshape(tf.range(16.0), [8, 2]) / 16
y = tf.reduce_sum(x * [2.0, -1.0], axis=1, keepdims=True)
dataset = tf.data.Dataset.from_tensor_slices((x, y)).batch(3)
model = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dense(1, kernel_initializer="ones")])
optimizer = tf.keras.optimizers.Adam(0.1)
optimizer.build(model.trainable_variables)
mean_loss = tf.keras.metrics.Mean()


@tf.function
def train(epochs):
    steps = 0
    for _ in tf.range(epochs):
        for features, labels in dataset:
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(model(features) - labels))
            gradients = tape.gradient(loss, model.trainable_variables)
            if loss > 0.001:
                optimizer.apply_gradients(zip(gradients, model.trainable_variables))
            mean_loss.update_state(loss)
            steps += 1
    return steps


print(train(tf.constant(3)).numpy(), mean_loss.result().numpy())
print(model.get_weights())
