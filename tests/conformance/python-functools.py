# tpulab: target=cpu
import functools


@functools.lru_cache(maxsize=None)
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


class Data:
    @functools.cached_property
    def rows(self):
        print("loading")
        return [1, 2]


@functools.singledispatch
def show(x):
    return "thing"


@show.register(list)
def _(x):
    return "list"


def retry(times):
    def decorate(f):
        @functools.wraps(f)
        def wrapper(*args, **kwargs):
            wrapper.calls += 1
            return [f(*args, **kwargs) for _ in range(times)]
        wrapper.calls = 0
        return wrapper
    return decorate


@retry(2)
def add(a: int, b: int = 1) -> int:
    """Adds."""
    return a + b


data = Data()
print(fib(30), fib.cache_info(), data.rows, data.rows, show([]), show(1))
print(add(1), add.__name__, add.__doc__, add.calls, add.__wrapped__.__defaults__)
print(sorted(["bb", "a", "ccc"], key=functools.cmp_to_key(lambda a, b: len(b) - len(a))))
