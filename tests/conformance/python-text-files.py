# tpulab: target=cpu
import os
import tempfile

path = os.path.join(tempfile.mkdtemp(), "notes.txt")
with open(path, "w", encoding="utf-8") as f:
    print(f.write("épochs: 3\n"))
    f.writelines(f"loss {i}\n" for i in range(3))
    print("done", 1.5, sep=" | ", file=f)
print(f.closed, f.mode, os.path.getsize(path))
with open(path, "a") as f:
    f.write("tail")
with open(path) as f:
    print(repr(f.read(3)), repr(f.readline()))
    for number, line in enumerate(f, 2):
        print(number, line.rstrip())
    f.seek(0)
    print(f.readlines()[-2:], repr(f.read()))
with open(path, "rb") as f:
    print(f.read(4), f.tell())
for action in (lambda: f.read(), lambda: open(path).write("x"), lambda: open(path, "a").write(3),
               lambda: open(path, "ab").write("x"), lambda: open(path, "q")):
    try:
        action()
    except (ValueError, TypeError) as e:
        print(type(e).__name__)
try:
    open("no-such-file.txt")
except FileNotFoundError as e:
    print(e, e.errno, e.filename, e.strerror, e.args)
