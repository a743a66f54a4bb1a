# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :3].argmax(axis=1)

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


model, optimizer = network(3), keras.optimizers.Adam(learning_rate=0.05)
loss_fn = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
mean, accuracy = keras.metrics.Mean(), keras.metrics.SparseCategoricalAccuracy()


@tf.function
def step(inputs, labels):
    print("tracing")
    with tf.GradientTape() as tape:
        logits = model(inputs, training=True)
        loss = loss_fn(labels, logits) + sum(model.losses)
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_weights), model.trainable_weights))
    mean(loss)
    accuracy.update_state(labels, logits)


for epoch in range(3):
    for inputs, labels in tf.data.Dataset.from_tensor_slices((x, y)).batch(10):
        step(inputs, labels)
    print(f"Epoch {epoch}: {mean.result():.4f} {accuracy.result():.2%} after {optimizer.iterations.numpy()} steps")
    mean.reset_state()
    accuracy.reset_state()
