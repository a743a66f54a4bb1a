# tpulab: target=cpu
import numpy as np
import pandas as pd

rng = np.random.RandomState(0)
wide = pd.DataFrame(rng.randn(100, 12), columns=[f"feature_{i}" for i in range(12)])
print(wide)
print(wide.columns)
print(pd.DataFrame(np.arange(120).reshape(3, 40)))
print(pd.DataFrame({"tiny": [1e-8, 1.0], "huge": [1.5e10, 2.0], "neg": [-1.25, 3.0], "flag": [True, False]}))
print(pd.Series([1.5, "a", None, (1, 2)]))
print(pd.Series([], dtype=float), pd.DataFrame({"a": []}))
print(pd.Series([1, 2], index=[0.5, 10.25], dtype="float32"))
print(pd.DataFrame({"text": ["word " * 20, "short"]}))
print(type(wide), type(wide["feature_0"]))
pd.set_option("display.max_columns", None)
pd.set_option("display.precision", 2)
print(wide.head(2))
pd.options.display.float_format = "{:.1f}".format
print(wide.iloc[:2, :3])
pd.reset_option("display.float_format")
pd.reset_option("display.precision")
pd.reset_option("display.max_columns")
