# tpulab: target=cpu
import numpy as np

x = np.array([[1.0, np.nan, 3.0], [4.0, 5.0, 9.0]])
print(np.nanmean(x), np.nanmean(x, axis=0), np.nansum(x, 1), np.nanstd(x, axis=1), np.nanmax(x), np.nanmin(x, 0))
print(np.nanmedian(x, axis=1), np.nanargmax(x), np.nanpercentile(x, [25, 75]), np.nan_to_num(x, nan=-1))
data = np.random.RandomState(1).normal(size=(20, 3))
print(np.histogram(data, bins=4))
print(np.histogram([1, 2, 2, 3], bins=[0, 2, 3], density=True))
print(np.percentile(data, [10, 90], axis=0), np.median(data, axis=0, keepdims=True))
print(np.quantile([1, 2, 3, 4], 0.4, method="nearest"), np.ptp(data, axis=0))
print(np.cov(data, rowvar=False), np.corrcoef(data[:, 0], data[:, 1]))
print(np.average([1, 2, 3], weights=[3, 2, 1]), np.cumprod([1, 2, 3, 4]), np.bincount([0, 1, 1], weights=[0.5, 1, 2]))
print(np.digitize([0.2, 6.4, 3.0], [0, 1, 3, 10]), np.searchsorted([1, 3, 5], [3, 4]))
print(np.convolve([1, 2, 3, 4], np.ones(2) / 2, mode="valid"), np.convolve([1, 2, 3], [0, 1, 2], "same"))
print(np.interp([0.5, 5], [0, 1, 2], [0, 10, 30]), np.gradient([1, 4, 9, 16]), np.diff([1, 4, 9, 16], n=2))
print(np.apply_along_axis(lambda row: row / row.sum(), 1, np.array([[1, 3], [2, 2]])))
print(np.max([], initial=0), np.divide([1.0, 2.0], [0, 4], out=np.zeros(2), where=np.array([False, True])))
