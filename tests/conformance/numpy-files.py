# tpulab: target=cpu
import io
import numpy as np

a = np.arange(6, dtype=np.float32).reshape(2, 3)
np.save("a", a)
print(repr(np.load("a.npy")))
with open("a.npy", "rb") as f:
    print(f.read())
np.savez("both.npz", x=a, y=np.array([-1, 2], np.int8), names=np.array(["ab", "c"]))
with np.load("both.npz") as data:
    print(data.files, repr(data["y"]), repr(data["names"]))
np.savez_compressed("packed", a > 2, np.float16(1.5))
print(dict(np.load("packed.npz")))
np.savetxt("a.csv", a, delimiter=",", fmt="%.2f", header="p,q,r")
print(open("a.csv").read())
print(np.loadtxt("a.csv", delimiter=","))
print(np.loadtxt("sample_data/weather.csv", delimiter=",", skiprows=1, usecols=(1, 3), max_rows=2))
print(np.genfromtxt(io.StringIO("a,b\n1,\n3,4"), delimiter=",", skip_header=1))
print(np.frombuffer(a.tobytes(), dtype=np.float32), np.frombuffer(b"\x01\xff", np.uint8))
try:
    np.loadtxt("sample_data/weather.csv", delimiter=",")
except ValueError as e:
    print(e)
