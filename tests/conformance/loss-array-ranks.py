# tpulab: target=cpu
# Keras 2 lets a vector and a column broadcast to a square, unless both are tensors.
import numpy as np
import tensorflow as tf

vector, column = np.array([1.0, 2.0], "float32"), np.array([[1.5], [3.0]], "float32")
losses = tf.keras.losses
for loss in (losses.MeanSquaredError(), losses.MeanAbsoluteError(), losses.Huber()):
    for labels, predictions in [(vector, column), (column, vector)]:
        print(
            loss(labels, predictions).numpy(),
            loss(labels, tf.constant(predictions)).numpy(),
            loss(tf.constant(labels), tf.constant(predictions)).numpy(),
        )
