# tpulab: target=cpu
import numpy as np
from sklearn import metrics

true, predicted = [0, 1, 2, 2, 1, 0, 2], [0, 2, 2, 2, 1, 0, 1]
print(metrics.accuracy_score(true, predicted), metrics.confusion_matrix(true, predicted))
print(metrics.classification_report(true, predicted, target_names=["cat", "dog", "bird"]))
print(metrics.f1_score(true, predicted, average="macro"), metrics.recall_score(true, predicted, average=None))
labels, chances = np.array([0, 0, 1, 1, 1]), np.array([[0.1], [0.6], [0.35], [0.8], [0.9]])
print(metrics.precision_score(labels, chances > 0.5), metrics.confusion_matrix(labels, chances > 0.5, normalize="true"))
print(metrics.roc_auc_score(labels, chances), metrics.roc_curve(labels, chances), metrics.log_loss(labels, chances))
print(metrics.average_precision_score(labels, chances))
y, guess = [3, -0.5, 2, 7], np.array([[2.5], [0], [2], [8]], dtype="float32")
print(metrics.mean_squared_error(y, guess), metrics.mean_absolute_error(y, guess), metrics.r2_score(y, guess))
for mistake in [lambda: metrics.accuracy_score(labels, chances), lambda: metrics.f1_score(true, predicted)]:
    try:
        mistake()
    except ValueError as e:
        print(e)
