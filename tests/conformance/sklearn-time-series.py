# tpulab: target=cpu
import numpy as np
import pandas as pd
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import MinMaxScaler

values = pd.read_csv("sample_data/weather.csv", usecols=[1]).values.astype("float32")
scaler = MinMaxScaler(feature_range=(0, 1))
scaled = scaler.fit_transform(values)
X = np.array([scaled[i : i + 3, 0] for i in range(100)])
y = scaled[3:103, 0]
X = np.reshape(X, (X.shape[0], X.shape[1], 1))
guess = scaler.inverse_transform(X[:, -1])
truth = scaler.inverse_transform([y])
print(X.shape, X.dtype, guess.dtype, truth.shape)
print("RMSE %.3f" % np.sqrt(mean_squared_error(truth[0], guess[:, 0])))
