"""`tf.custom_gradient`."""

import functools
from typing import Any

import tensorflow as tf
from tensorflow._support import tensor, with_gradient


def _evaluated(function: Any, args: Any, kwargs: Any) -> Any:
    """The results, the gradient function, and the variables that were read but not passed."""
    with tf.GradientTape() as tape:
        results, gradient = function(*args, **kwargs)
    return results, gradient, list(tape.watched_variables())


def custom_gradient(f: Any = None) -> Any:
    if f is None:
        return custom_gradient

    @functools.wraps(f)
    def decorated(*args: Any, **kwargs: Any) -> Any:
        # A method's `self` is no input.
        leaves = tf.nest.flatten(args)
        places = [
            at
            for at, leaf in enumerate(leaves)
            if tf.is_tensor(leaf) or isinstance(leaf, (int, float)) or hasattr(leaf, "__array__")
        ]

        def arguments(inputs: Any) -> Any:
            given = dict(zip(places, inputs))
            return tf.nest.pack_sequence_as(
                args, [given.get(at, leaf) for at, leaf in enumerate(leaves)]
            )

        inputs = [tensor(leaves[at]) for at in places]
        results, gradient, variables = _evaluated(f, arguments(inputs), kwargs)

        def backward(slopes: Any, replayed: Any, is_original: Any) -> Any:
            # The original closes over a finished graph's tensors.
            function = gradient if is_original else _evaluated(f, arguments(replayed), kwargs)[1]
            own, of_variables = (
                function(*slopes, variables=variables) if variables else (function(*slopes), [])
            )
            own = tf.nest.flatten(own)
            if len(own) != len(inputs):
                raise ValueError(
                    f"custom_gradient function expected to return {len(inputs)} gradients, but "
                    f"returned {len(own)} instead."
                )
            return own + list(of_variables)

        outputs = [tf.stop_gradient(result) for result in tf.nest.flatten(results)]
        return tf.nest.pack_sequence_as(
            results, with_gradient(outputs, inputs + variables, backward)
        )

    return decorated


def recompute_grad(f: Any) -> Any:
    """It only saves memory."""
    return f
