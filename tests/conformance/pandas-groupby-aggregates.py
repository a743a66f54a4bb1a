# tpulab: target=cpu
import pandas as pd

df = pd.DataFrame({
    "team": ["a", "b", "a", "b", "a", "c"],
    "year": [2020, 2020, 2021, 2021, 2021, 2020],
    "score": [1.5, 2.0, 3.5, None, 4.0, 6.0],
    "wins": [1, 0, 2, 5, 3, 1],
})
print(df.groupby("team").mean())
print(df.groupby(["team", "year"])["wins"].sum())
print(df.groupby(["team", "year"], as_index=False).size())
print(df.groupby("team").agg({"score": ["mean", "std"], "wins": "max"}))
print(df.groupby("team").agg(best=("score", "max"), games=("wins", "count")).reset_index())
print(df.groupby("team")["score"].transform(lambda s: s - s.mean()))
print(df.groupby("team")["wins"].cumsum().tolist(), df.groupby("team").cumcount().tolist())
print(df.groupby("team").apply(lambda g: g["wins"].sum() / len(g)))
print(df.groupby("team").filter(lambda g: len(g) > 1))
print(df.groupby(["team", "year"])["wins"].sum().unstack(fill_value=0))
print(df.groupby("team")["wins"].apply(list))
print(df.groupby("year")["team"].value_counts())
print(df.loc[df.groupby("team")["wins"].idxmax()])
print(df.groupby("team")["score"].describe())
for name, group in df.groupby("year"):
    print(name, group.shape)
print(df.groupby("team").get_group("b"))
