# tpulab: target=cpu
import numpy as np
import pandas as pd

s = pd.Series(["low", "high", "mid", "low"], name="level").astype("category")
print(s)
print(s.cat.codes)
print(s.cat.categories, dict(enumerate(s.cat.categories)))
ordered = pd.Categorical(s, categories=["low", "mid", "high"], ordered=True)
print(ordered, ordered.codes)
print(pd.Series(ordered).sort_values())
codes, uniques = pd.factorize(s.astype(str))
print(codes, uniques)
ages = pd.Series([4, 17, 18, 35, 70], name="age")
print(pd.cut(ages, [0, 18, 65, 100]))
print(pd.cut(ages, [0, 18, 65, np.inf], labels=["child", "adult", "senior"]).value_counts())
print(pd.cut(ages, 3))
print(pd.qcut(ages, 2, labels=False).tolist())
print(pd.qcut(ages, 2))
print(ages.groupby(pd.cut(ages, [0, 18, 100])).mean())
print(s.map({"low": 0, "mid": 1, "high": 2}))
