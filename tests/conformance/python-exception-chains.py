# tpulab: target=cpu
import sys
import traceback


class ConfigError(Exception):
    def __init__(self, key):
        super().__init__(f"missing {key}")
        self.key = key


def read(config):
    try:
        return config["rate"]
    except KeyError as e:
        raise ConfigError("rate") from e


try:
    read({})
except ConfigError as e:
    print(repr(e), repr(e.__cause__), e.__suppress_context__, sys.exc_info()[0].__name__)
    lines = traceback.format_exc().splitlines()
    print([line.strip() for line in lines if "File" not in line and line.strip(" ^~")])
    print(traceback.format_exception_only(e), e.__traceback__ is not None)
try:
    try:
        1 / 0
    except ZeroDivisionError:
        int("x")
except ValueError as e:
    e.add_note("while parsing")
    print(repr(e.__context__), e.__cause__, e.__notes__)
print(sys.exc_info())
try:
    import not_a_real_package
except ImportError as e:
    print(e)
