# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras

labels, one_hot = np.array([1, 2, 0]), np.eye(3, dtype="float32")[[1, 2, 0]]
logits = tf.constant([[0.2, 1.5, -1.0], [2.0, 0.1, 0.3], [0.5, 0.4, -0.2]])
probabilities = tf.constant(tf.nn.softmax(logits).numpy())
losses = keras.losses
for loss in (
    losses.CategoricalCrossentropy(label_smoothing=0.2), losses.BinaryCrossentropy(label_smoothing=0.1), losses.Hinge(),
    losses.SquaredHinge(), losses.CategoricalHinge(), losses.BinaryFocalCrossentropy(),
    losses.BinaryFocalCrossentropy(apply_class_balancing=True, gamma=1.0), losses.CategoricalFocalCrossentropy(),
):
    print(loss.name, float(loss(one_hot, probabilities)))
print(float(losses.BinaryCrossentropy(from_logits=True)(one_hot, logits)))
print(float(losses.BinaryFocalCrossentropy(from_logits=True)(one_hot, logits)))
print(losses.SparseCategoricalCrossentropy(from_logits=True, reduction="none")(labels, logits).numpy())
print(float(losses.SparseCategoricalCrossentropy()(labels[:, None], probabilities)))
print(float(losses.SparseCategoricalCrossentropy(from_logits=True, ignore_class=-1)(np.array([1, -1, 0]), logits)))
print(losses.binary_crossentropy(one_hot, probabilities).numpy())
