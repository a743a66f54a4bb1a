# tpulab: target=cpu
import pandas as pd

df = pd.DataFrame({"sex": list("mffmfm"), "class": [1, 1, 2, 2, 2, 1], "fare": [80.0, 70, 20, 15, 25, 60], "alive": [0, 1, 1, 0, 0, 1]})
print(df.pivot_table(values="fare", index="sex", columns="class"))
print(df.pivot_table(values=["fare", "alive"], index="sex", aggfunc="sum"))
print(pd.crosstab(df["sex"], df["alive"]))
print(pd.crosstab(df["sex"], df["alive"], margins=True))
print(pd.crosstab(df["class"], df["alive"], normalize="index"))
long = df.head(2).melt(id_vars="sex", value_vars=["fare", "alive"])
print(long)
print(long.pivot(index="sex", columns="variable", values="value"))
print(df[["fare", "alive"]].head(2).stack())
indexed = df.set_index(["sex", "class"]).sort_index()
print(indexed)
print(indexed.loc["f"])
print(indexed.index[:2])
print(df[["sex", "class"]].value_counts())
