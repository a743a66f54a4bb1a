# tpulab: target=cpu
import pandas as pd

df = pd.DataFrame([{"a": 1, "b": "x"}, {"a": 2, "b": "y", "c": 0.5}, {"a": 3, "b": "z"}], index=["r", "s", "t"])
df.loc[df["a"] > 1, "b"] = "big"
df.loc[df["a"] == 1, "new"] = 7
df.loc["u"] = [4, "w", 1.5, 0.0]
df.insert(0, "first", range(4))
df.at["r", "c"] = 9
df.iloc[1, 0] = 100
df.loc[df["a"] > 2, "a"] *= 10
print(df)
print(df.dtypes)
df.rename(columns=str.upper, inplace=True)
df.drop(index="r", columns=["NEW"], inplace=True)
df.index.name = "key"
print(df)
print(df.reset_index())
print(df.loc["s":"t", ["A", "B"]])
print(df["C"].where(df["C"] > 1, 0).clip(upper=1).tolist())
print(df.sort_values(["B", "A"], ascending=[True, False]).index)
log = pd.DataFrame(columns=["epoch", "loss"])
print(log)
for epoch in range(2):
    log.loc[len(log)] = [epoch, 1 / (epoch + 1)]
print(log)
for mistake in [lambda: df[["A", "Q"]], lambda: df.iloc[9], lambda: df.drop("A"), lambda: df["A", "B"], lambda: df.append]:
    try:
        mistake()
    except (KeyError, IndexError, AttributeError) as e:
        print(type(e).__name__, e)
try:
    df.loc["s", "A"] = 0.5
except TypeError as e:
    print(e)
