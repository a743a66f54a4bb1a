# tpulab: target=cpu
class Registry:
    kinds = {}

    def __init_subclass__(cls, name=None, **kwargs):
        super().__init_subclass__(**kwargs)
        Registry.kinds[name] = cls


class Dense(Registry, name="dense"):
    __secret = 1

    def reveal(self):
        self.__cache = self.__secret + 1
        return self.__cache


class Positive:
    def __set_name__(self, owner, name):
        self.name = name

    def __get__(self, obj, owner=None):
        return obj.__dict__[self.name] * 2

    def __set__(self, obj, value):
        if value <= 0:
            raise ValueError(f"{self.name} must be positive")
        obj.__dict__[self.name] = value


class Slim:
    __slots__ = ("x",)


class Options:
    rate = Positive()

    def __getattr__(self, name):
        return f"<{name}>"


d, o, s = Dense(), Options(), Slim()
o.rate, s.x = 2, 1
print(Registry.kinds, d.reveal(), vars(d), o.rate, o.other)
for action in (lambda: d.__cache, lambda: setattr(s, "y", 2), lambda: setattr(o, "rate", 0)):
    try:
        action()
    except (AttributeError, ValueError) as e:
        print(e)
