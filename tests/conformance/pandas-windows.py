# tpulab: target=cpu
import pandas as pd

df = pd.read_csv("sample_data/weather.csv", nrows=8, index_col="hour")
t = df["temperature"]
features = pd.DataFrame({"t": t, "lag": t.shift(1), "next": t.shift(-1), "diff": t.diff(), "change": t.pct_change()})
features["mean3"] = t.rolling(3).mean()
features["std3"] = t.rolling(window=3, min_periods=1).std()
print(features)
print(features.dropna().shape)
print(df.rolling(2, center=True).max().head(3))
print(t.ewm(span=3).mean().round(3).tolist())
print(t.ewm(alpha=0.5, adjust=False).mean().round(3).tolist())
print(t.expanding().mean().round(3).tolist())
print(df.cumsum().tail(2))
print(df["humidity"].cummax().tolist(), df["humidity"].rank().tolist())
print(df.quantile([0.25, 0.75]))
print(round(t.corr(df["wind"]), 5), round(t.skew(), 5), round(t.kurt(), 5))
print(df.nlargest(2, "wind"))
