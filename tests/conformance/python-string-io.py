# tpulab: target=cpu
import contextlib
import io
import sys

buffer = io.StringIO()
buffer.write("héllo\n")
print("world", file=buffer)
print(repr(buffer.getvalue()), buffer.tell())
buffer.seek(1)
print(buffer.read(2), list(buffer))
raw = io.BytesIO(b"abcdef")
raw.seek(-2, io.SEEK_END)
raw.write(b"XYZ")
print(raw.getvalue())
captured = io.StringIO()
with contextlib.redirect_stdout(captured):
    print("hidden")
print(captured.getvalue().upper())
old, sys.stdout = sys.stdout, io.StringIO()
print("also hidden")
text, sys.stdout = sys.stdout.getvalue(), old
sys.stdout.write(text)
