# tpulab: target=cpu
def f(a, b):
    return a + b


def grow():
    d = {"a": 1}
    for k in d:
        d[k + "x"] = 1


class A:
    def m():
        pass


for mistake in (lambda: f(1), lambda: f(1, 2, 3), lambda: f(1, c=2), lambda: "a" + 1, lambda: 1 + "a", lambda: [1][2],
                lambda: {}["k"], lambda: None.shape, lambda: None[0], lambda: int("1.5"), lambda: float("x"), lambda: len(5),
                lambda: range(2.0), lambda: [1] * 1.5, lambda: "a" < 1, lambda: (1).foo, lambda: [].push(1), grow,
                lambda: A().m(), lambda: A(1), lambda: undefined, lambda: 1 % 0, lambda: 1.0 / 0, lambda: max([]),
                lambda: ",".join([1]), lambda: f"{'a':.2f}", lambda: f"{[1]:.2f}", lambda: f"{None:.2f}", lambda: {[1]: 2},
                lambda: [1].index(3), lambda: sum(["a"]), lambda: (1, 2)(0), lambda: "%d" % "a", lambda: int([1]),
                lambda: float(None), lambda: round("1"), lambda: abs("a"), lambda: [1, 2][0, 1],
                 lambda: 1 in 2, lambda: f"{1.5:d}", lambda: [].pop()):
    try:
        mistake()
    except Exception as e:
        print(type(e).__name__, e)
try:
    a, b = 5
except TypeError as e:
    print(e)
