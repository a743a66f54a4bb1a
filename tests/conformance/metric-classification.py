# tpulab: target=cpu
import numpy as np
from tensorflow import keras

truth = np.array([0, 1, 1, 0, 1, 0, 1, 1], "float32")
scores = np.array([0.1, 0.8, 0.45, 0.62, 0.9, 0.33, 0.2, 0.71], "float32")
weights = np.array([1, 2, 1, 0.5, 1, 3, 1, 0], "float32")
metrics = keras.metrics
for metric in (
    metrics.Precision(), metrics.Precision(thresholds=[0.3, 0.7]), metrics.Recall(thresholds=0.4), metrics.TruePositives(),
    metrics.FalsePositives(), metrics.TrueNegatives(), metrics.FalseNegatives(), metrics.AUC(), metrics.AUC(curve="PR"),
    metrics.AUC(num_thresholds=5, summation_method="minoring"), metrics.AUC(from_logits=True, name="of_logits"),
):
    plain = metric(truth, scores).numpy()
    metric.reset_state()
    metric.update_state(truth, scores, sample_weight=weights)
    print(metric.name, plain, metric.result().numpy(), len(metric.variables))
accuracy = metrics.BinaryAccuracy(threshold=0.4)
print(accuracy(truth[:, None], scores[:, None], sample_weight=weights))
print(metrics.Accuracy()([1, 2, 3, 4], [0, 2, 3, 4]).numpy())
