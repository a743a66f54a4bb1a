# tpulab: target=cpu
import math
import statistics as st

data = [2, 4, 4, 4, 5, 5, 7, 9]
print(st.mean(data), st.fmean(data), st.median(data), st.mode(data), st.pstdev(data), st.stdev(data))
print(st.variance(data), st.pvariance(data), st.mean([0.1, 0.2, 0.3]), st.median([3, 1, 2]), st.mean([1, 2]))
try:
    st.mean([])
except st.StatisticsError as e:
    print(e)
print(math.fsum([0.1] * 10), math.perm(5, 2), math.dist((0, 0), (3, 4)), math.hypot(1, 2, 2), math.modf(2.5))
print(math.gamma(5), math.lgamma(10), math.asinh(1), math.atanh(0.5), math.frexp(8), math.ldexp(1, 4), math.cbrt(27))
print(round(2.5), round(1234.567, -2), divmod(-7, 2), (0.75).as_integer_ratio(), (258).to_bytes(2, "big"))
print(int.from_bytes(b"\x01\x02", "little"), int("ff", 16), float("1e3"), pow(2, 10, 7), 7 // -2, math.log(8, 2))
