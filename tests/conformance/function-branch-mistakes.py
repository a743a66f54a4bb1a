# tpulab: target=cpu
import tensorflow as tf


def two_dtypes(x):
    if x > 0:
        y = 1
    else:
        y = 2.5
    return y


def returns_once(x):
    if x > 0:
        return x


def none_first(x):
    y = None
    if x > 0:
        y = x
    return y


def vector_condition(x):
    if tf.stack([x, x]) > 0:
        x += 1
    return x


def float_condition(x):
    return 1 if x else 2


def two_structures(x):
    return (x, x) if x > 0 else x


def builtin_max(x):
    return max(x, 0.0)


def bare_return(x):
    if x > 0:
        return
    tf.identity(x)


for function in (two_dtypes, returns_once, none_first, vector_condition, float_condition, two_structures, builtin_max, bare_return):
    try:
        print(function.__name__, tf.function(function)(tf.constant(3.0)))
    except Exception as error:
        print(function.__name__, type(error).__name__)
try:
    tf.function(two_dtypes, autograph=False)(tf.constant(1.0))
except TypeError as error:
    print(type(error).__name__)
