# tpulab: target=cpu
def averager():
    total = count = 0
    try:
        while (value := (yield total / count if count else None)) is not None:
            total, count = total + value, count + 1
    except ValueError:
        yield "reset"
    finally:
        print("closed")
    return count


def outer():
    print("count", (yield from averager()))
    yield "end"


g = outer()
print(next(g), g.send(2), g.send(4), next(g))
g = averager()
next(g)
print(g.throw(ValueError("x")))
g.close()
print(next(g, "empty"), [y for x in range(5) if (y := x * x) > 3], y)
try:
    averager().send(1)
except TypeError as e:
    print(e)
print(type(g).__name__, type(zip()).__name__, type(map(str, [])).__name__, type(iter([])).__name__)
