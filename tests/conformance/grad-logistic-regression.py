# tpulab: target=cpu
import numpy as np
import tensorflow as tf

rng = np.random.default_rng(1)
x = rng.normal(size=(20, 2)).astype(np.float32)
y = (x[:, 0] > x[:, 1]).astype(np.int32)
weights = {"w": tf.Variable(tf.zeros([2, 2]), name="w"), "b": tf.Variable(tf.zeros([2]), name="b")}
dataset = tf.data.Dataset.from_tensor_slices((x, y)).repeat().batch(8)

for step, (inputs, labels) in enumerate(dataset.take(6), 1):
    with tf.GradientTape() as tape:
        predictions = tf.nn.softmax(tf.add(tf.matmul(inputs, weights["w"]), weights["b"]))
        clipped = tf.clip_by_value(predictions, 1e-9, 1.0)
        loss = tf.reduce_mean(-tf.reduce_sum(tf.one_hot(labels, 2) * tf.math.log(clipped), 1))
    tf.nest.map_structure(lambda v, g: v.assign_sub(0.5 * g), weights, tape.gradient(loss, weights))
    correct = tf.equal(tf.argmax(predictions, 1), tf.cast(labels, tf.int64))
    print("step: %i, loss: %f, accuracy: %f" % (step, loss, tf.reduce_mean(tf.cast(correct, tf.float32))))
print(weights["w"], f"{loss:.3f}", "{}".format(weights["b"].numpy().round(3)))
print(round(loss.numpy(), 2), max(loss, 0.1), np.mean([loss, loss]))
