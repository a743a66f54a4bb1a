# tpulab: target=cpu
import numpy as np
from tensorflow import keras

labels = np.array([2, 1, 0, 1, 2])
one_hot = np.eye(3, dtype="float32")[labels]
scores = np.array([[0.1, 0.3, 0.6], [0.5, 0.4, 0.1], [0.2, 0.3, 0.5], [0.1, 0.8, 0.1], [0.3, 0.25, 0.45]], "float32")
metrics = keras.metrics
for metric in (
    metrics.CategoricalAccuracy(), metrics.TopKCategoricalAccuracy(k=2), metrics.CategoricalCrossentropy(), metrics.F1Score(),
    metrics.F1Score(average="macro"), metrics.F1Score(average="micro", threshold=0.35), metrics.FBetaScore(average="weighted", beta=2.0),
    metrics.Precision(top_k=1), metrics.Recall(class_id=2), metrics.Recall(top_k=2), metrics.KLDivergence(),
):
    print(metric.name, metric(one_hot, scores).numpy())
for metric in (metrics.SparseCategoricalAccuracy(), metrics.SparseTopKCategoricalAccuracy(2), metrics.SparseCategoricalCrossentropy()):
    print(metric.name, metric(labels, scores).numpy())
iou = metrics.MeanIoU(num_classes=3)
print(iou.name, iou(labels, scores.argmax(axis=1)).numpy())
