# tpulab: target=cpu
import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler, normalize

X = np.array([[1, 200, 5], [2, 400, 5], [6, 900, 5]])
scaler = StandardScaler().fit(X)
print(scaler, scaler.mean_, scaler.scale_, scaler.transform(X).dtype)
print(scaler.transform([[3, 300, 6]]), scaler.inverse_transform(scaler.transform(X)))
print(StandardScaler().fit_transform(X.astype("float32")).dtype)
minmax = MinMaxScaler(feature_range=(-1, 1))
print(minmax.fit_transform(X), minmax.data_max_, minmax, minmax.inverse_transform([[0, 0, 0]]))
print(RobustScaler().fit_transform(X), normalize(X[:1]))
df = pd.read_csv("sample_data/houses.csv")
columns = ["area", "age"]
df[columns] = StandardScaler().fit_transform(SimpleImputer(strategy="median").fit_transform(df[columns]))
print(df.head(3))
for mistake in [lambda: scaler.transform([1, 2, 3]), lambda: scaler.transform([[1, 2]]), lambda: MinMaxScaler().transform(X), lambda: scaler.fit(df)]:
    try:
        mistake()
    except ValueError as e:
        print(type(e).__name__, e)
