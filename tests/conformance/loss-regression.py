# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras

truth = np.array([[0.0, 1.0, 2.5], [3.0, 0.5, 1.0]], "float32")
guess = np.array([[0.4, 1.5, 0.2], [2.0, 0.6, 4.0]], "float32")
losses = keras.losses
for loss in (
    losses.MeanSquaredError(), losses.MeanAbsoluteError(), losses.MeanSquaredLogarithmicError(), losses.Huber(delta=0.5),
    losses.LogCosh(), losses.Poisson(), losses.CosineSimilarity(), losses.KLDivergence(), losses.MeanAbsolutePercentageError(),
):
    print(loss.name, float(loss(truth, guess)), float(loss(truth, guess, sample_weight=np.array([0.2, 2.0]))))
print(losses.MeanSquaredError(reduction="none")(truth, guess), losses.MeanSquaredError(reduction="sum")(truth, guess))
print(losses.mse(truth, guess).numpy(), losses.huber(truth, guess).numpy())
print(losses.MeanSquaredError()(tf.constant([1.0, 2.0]), tf.constant([[1.5], [1.0]])))
print(losses.MeanSquaredError()(truth.astype("float64"), guess.astype("float64")).dtype)
print(losses.Huber().get_config(), losses.get("mae")(truth, guess).numpy())
