# tpulab: target=cpu
import contextlib


@contextlib.contextmanager
def phase(name):
    print("start", name)
    try:
        yield name.upper()
    finally:
        print("end", name)


class Quiet:
    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        print(kind, error, traceback is not None)
        return True


@phase("decorated")
def work():
    print("working")


work()
with contextlib.ExitStack() as stack:
    names = [stack.enter_context(phase(n)) for n in "ab"]
    stack.callback(print, "callback", names)
with Quiet(), phase("c"):
    raise KeyError("k")
with contextlib.suppress(FileNotFoundError):
    open("no-such-file.txt")
print("done")
