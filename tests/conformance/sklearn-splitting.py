# tpulab: target=cpu
import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold, TimeSeriesSplit, train_test_split
from sklearn.utils import class_weight, shuffle

X, y = np.arange(24).reshape(12, 2), np.array([0, 0, 1, 2, 1, 0, 0, 1, 2, 2, 0, 1])
print(train_test_split(X, y, test_size=0.25, random_state=42))
print(train_test_split(list("abcdef"), shuffle=False), train_test_split(y, train_size=5, random_state=0))
print(train_test_split(np.arange(12), test_size=0.4, stratify=y, random_state=7))
df = pd.read_csv("sample_data/flowers.csv")
train, test = train_test_split(df, test_size=0.2, random_state=1, stratify=df["species"])
print(train.head(3), test.shape)
for splitter in [KFold(3), KFold(3, shuffle=True, random_state=0), StratifiedKFold(3, shuffle=True, random_state=2), TimeSeriesSplit(2)]:
    print([test.tolist() for _, test in splitter.split(X, y)])
print(shuffle(y, np.arange(12), random_state=5))
print(class_weight.compute_class_weight("balanced", classes=np.unique(y), y=y))
try:
    train_test_split(X, y[:5])
except ValueError as e:
    print(e)
