# tpulab: target=cpu
import numpy as np
from tensorflow import keras

truth = np.array([[1.0, 2.0], [3.0, 5.0], [0.5, 4.0]], "float32")
guess = np.array([[1.5, 2.0], [2.0, 4.0], [0.7, 4.6]], "float32")
metrics = keras.metrics
for metric in (
    metrics.MeanSquaredError(), metrics.RootMeanSquaredError(), metrics.MeanAbsoluteError(), metrics.MeanAbsolutePercentageError(),
    metrics.MeanSquaredLogarithmicError(), metrics.CosineSimilarity(), metrics.LogCoshError(), metrics.R2Score(),
):
    metric.update_state(truth, guess)
    metric.update_state(truth[:2], guess[:2] + 1)
    print(metric.name, float(metric.result()))
mean, total = metrics.Mean(), metrics.Sum(name="total")
for values in ([1.0, 2.0, 6.0], 4.0, [[1.0, 2.0], [3.0, 9.0]]):
    print(mean(values).numpy(), total(values).numpy())
mean.reset_state()
print(mean([1, 3], sample_weight=[3, 1]), mean.count.numpy(), mean.get_config(), mean)
print(hasattr(mean, "reset_states"))
