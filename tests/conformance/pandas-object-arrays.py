# tpulab: target=cpu
import numpy as np
import pandas as pd
import tensorflow as tf

df = pd.DataFrame({"size": [1.5, 2.0, 3.5], "kind": ["a", "b", "a"], "rooms": [1, 2, 3]})
print(df.values)
print(df.values.dtype, df[["size", "rooms"]].values.dtype)
X = df.iloc[:, :].values
X[:, 1] = [0, 1, 0]
print(repr(X), X[0, 0], X[:, 2].tolist())
print(X.astype("float32"))
encoded = pd.get_dummies(df)
print(encoded)
print(encoded.dtypes)
print(encoded.values)
print(np.asarray(encoded).astype(np.float32))
print(encoded.astype("float32").values.dtype, encoded.to_numpy(dtype=float).sum())
print(pd.get_dummies(df, columns=["kind", "rooms"], drop_first=True, dtype=float))
print(pd.get_dummies(df["kind"], prefix="is").astype(int))
print(df["kind"].values, df["kind"].to_numpy(), df["kind"].dtype, df["kind"].dtype == object)
print(df.iloc[0])
print(tf.constant(df["kind"].to_numpy()))
try:
    df.values.astype("float32")
except ValueError as e:
    print(e)
try:
    tf.convert_to_tensor(encoded.values)
except ValueError as e:
    print(e)
