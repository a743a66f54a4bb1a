# tpulab: target=cpu
import numpy as np
import pandas as pd

df = pd.DataFrame({"age": [22, None, 35, 41, None], "city": ["Oslo", None, "Rome", "Oslo", "Lima"], "n": [1, 2, 3, 4, 5]})
print(df)
print(df.isnull().mean())
print(df.dropna())
print(df.dropna(subset=["city"]).index)
print(df.dropna(axis=1).columns)
print(df.fillna({"age": df["age"].median(), "city": "unknown"}))
print(df["city"].fillna(df["city"].mode()[0]))
print(df.ffill())
print(df["age"].interpolate())
print(df.fillna(df.mean(numeric_only=True)))
print(df["city"].value_counts(dropna=False))
print(df.replace({"Oslo": "OSL", 22: np.nan}))
print(df["city"].replace({"Oslo": 0, "Rome": 1, "Lima": 2}))
print(pd.to_numeric(pd.Series(["1", "2.5", "x"]), errors="coerce"))
print(df[df["age"].notna() & (df["city"] != "Rome")])
print(pd.isna(df.loc[1, "city"]), df["age"].sum(), np.mean(df["age"]), df["age"].mean(skipna=False))
df.age = df.age.fillna(0).astype(int)
print(df.dtypes)
try:
    pd.Series([1.0, None]).astype(int)
except ValueError as e:
    print(type(e).__name__, str(e)[:55])
