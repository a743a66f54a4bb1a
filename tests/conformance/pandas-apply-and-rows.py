# tpulab: target=cpu
import numpy as np
import pandas as pd

df = pd.DataFrame({"name": ["a", "b", "c"], "x": [1, 2, 3], "y": [0.5, 1.5, 2.5]})
print(df.apply(lambda row: f"{row['name']}{row.x}", axis=1))
print(df[["x", "y"]].apply(lambda column: column.max() - column.min()))
print(df[["x", "y"]].apply(np.sqrt))
print(np.log1p(df[["x", "y"]]))
print(df[["x", "y"]].map(lambda value: value * 2))
print(df["x"].apply(lambda value: "big" if value > 1 else "small"))
print(df["name"].map({"a": 1, "b": 2}))
print(df[["x", "y"]].agg(["min", "mean"]))
for label, row in df.iterrows():
    print(label, row["name"], row["x"], row["y"])
for row in df.itertuples():
    print(row)
print(df.to_dict("records"), df.to_dict("list"), df.set_index("name")["x"].to_dict())
print(df.assign(z=lambda d: d.x * d.y, flag=np.where(df["x"] > 1, "yes", "no")))
print(df.T)
print(df[["x", "y"]].idxmax(axis=1).tolist(), df["y"].idxmax())
print(df.to_string(index=False))
print(df.to_json(orient="records"))
