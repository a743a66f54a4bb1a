# tpulab: target=cpu
import pandas as pd

df = pd.read_csv("sample_data/houses.csv")
df["age"] = df["age"].fillna(df.groupby("district")["age"].transform("median"))
df["per_room"] = (df["price"] / df["rooms"]).round(1)
q1, q3 = df["price"].quantile([0.25, 0.75])
kept = df[df["price"].between(q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1))]
print(len(kept), df.duplicated().sum())
print(kept.groupby("district")[["price", "area"]].mean().sort_values("price", ascending=False).round(2))
print(df.drop(columns="district").corr()["price"].abs().sort_values(ascending=False))
for name in df.columns:
    if not pd.api.types.is_numeric_dtype(df[name]):
        df[name] = df[name].astype("category").cat.codes
print(df.tail(3))
print(df.dtypes.value_counts())
