# tpulab: target=cpu
import sys

x, name = 3, "tpu"
print( "x" in globals(), (lambda a, b=2: locals())(1))
print("{name}".format(**globals()), sys.float_info.epsilon, sys.version_info[:2], sys.getrecursionlimit())
print(f"{1234567.891:,.2f} {0.256:.1%} {x:03d} {name:*^9} {x=} {255:#x} {1e-5:.2e} {name!r:>7} {x:+} {10**6:_}")
print("%5.1f%% %-4s|%05d" % (12.34, "a", 42), b"abc".hex(), bytes.fromhex("6162"), str(b"ab", "utf-8"))
print( max([], default=0), sum([[1], [2]], []), sorted({3, 1, 2}, reverse=True))
z = complex(3, 4) * 1j + 1
print(z, abs(z), z.real, z.conjugate(), (1 + 2j) / (1 - 1j), 2j**2)
