# tpulab: target=cpu
import numpy as np
import pandas as pd

df = pd.read_csv("sample_data/flowers.csv").sample(frac=1, random_state=0).reset_index(drop=True)
names = sorted(df["species"].unique())
df["label"] = df["species"].map({name: i for i, name in enumerate(names)})
X, y = df.iloc[:, :4].to_numpy(np.float32), pd.get_dummies(df["species"]).values
print(names, X.shape, X.dtype, y[:2], np.bincount(df["label"]))
print(df.groupby("species").size())
print(df.groupby("species")["leaf_width"].agg(["min", "max"]).T)
print(pd.DataFrame(X[:2], columns=list("abcd")).assign(guess=np.array(names)[[0, 2]]))
print(pd.concat([df.head(2)["label"], pd.Series([0.5, 0.25], name="p")], axis=1))
