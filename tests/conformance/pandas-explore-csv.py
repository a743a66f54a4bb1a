# tpulab: target=cpu
import pandas as pd

df = pd.read_csv("sample_data/houses.csv")
print(df)
print(df.head(3))
print(df.shape, list(df.columns))
print(df.columns)
print(df.index)
print(df.dtypes)
df.info()
print(df.describe())
print(df.describe().transpose()[["mean", "std"]])
print(df.describe(include="all"))
print(df.isna().sum())
print(df["district"].unique())
print(df["district"].value_counts(normalize=True).round(2))
print(df.nunique())
print(df.corr(numeric_only=True))
print(df["price"])
print(df.select_dtypes(include="number").columns.tolist())
print(df.sample(3, random_state=1))
try:
    df.mean()
except TypeError as e:
    print("TypeError", e)
