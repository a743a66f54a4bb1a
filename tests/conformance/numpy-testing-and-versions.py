# tpulab: target=cpu
import numpy as np

a = np.array([1.0, 2.0, np.nan])
np.testing.assert_allclose(a, a + 1e-9)
np.testing.assert_array_equal(a, a)
np.testing.assert_almost_equal(0.1 + 0.2, 0.3)
for check in [np.testing.assert_allclose, np.testing.assert_array_equal, np.testing.assert_array_almost_equal]:
    try:
        check(a, [1.0, 2.1, np.nan])
    except AssertionError as e:
        print(str(e).split("\n")[1:4])
with np.printoptions(precision=2, suppress=True):
    print(np.array([1e-9, 1.23456]))
print(np.array2string(np.array([0.12345, 2]), precision=2, separator=", "))
with np.errstate(divide="ignore"):
    print(np.log(np.array([0.0, 1.0])))
print(np.hypot(3, 4), np.logaddexp(0, 0), np.arctanh(0.5), np.fmax([1, np.nan], 2), np.allclose(a, a, equal_nan=True))
for name in ["float", "int", "NaN", "float_"]:
    try:
        print(getattr(np, name))
    except AttributeError as e:
        print(str(e).split("\n")[0])
