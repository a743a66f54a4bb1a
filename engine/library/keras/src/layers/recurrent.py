"""The loop that takes a recurrent cell over a sequence."""

from __future__ import annotations

from typing import Any

import keras
import numpy as np
import tensorflow as tf


def _listed(states: list[tf.Tensor]) -> Any:
    return list(states) if isinstance(states, (list, tuple)) else [states]


def _zeros(cell: keras.Layer, batch_size: Any, dtype: Any) -> Any:
    sizes = [[size] if isinstance(size, int) else list(size) for size in _listed(cell.state_size)]
    return [tf.zeros([batch_size, *size], dtype) for size in sizes]


def _scan(
    layer: keras.Layer,
    step: Any,
    inputs: tf.Tensor,
    mask: tf.Tensor | None,
    states: list[tf.Tensor],
) -> Any:
    """Gives the outputs of all steps, the last one's, and the last states."""
    if layer.go_backwards:
        inputs, mask = inputs[:, ::-1], None if mask is None else mask[:, ::-1]
    if mask is not None:
        mask = tf.cast(mask, tf.bool)
        mask = mask[..., None] if len(mask.shape) == 2 else mask

    def advance(
        item: tf.Tensor, is_kept: tf.Tensor, previous: tf.Tensor, states: list[tf.Tensor]
    ) -> Any:
        output, new_states = step(item, states)
        if mask is None:
            return output, new_states
        repeats = previous is not None and not layer.zero_output_for_mask
        output = tf.where(is_kept, output, previous if repeats else tf.zeros_like(output))
        return output, [tf.where(is_kept, new, old) for new, old in zip(new_states, states)]

    count = inputs.shape[1]
    if count is None:
        return _scan_in_a_graph(advance, inputs, mask, states)
    output, outputs = None, []
    # One split has a cheaper gradient than a slice for each step.
    for time, item in enumerate(tf.split(inputs, count, 1)):
        output, states = advance(
            tf.squeeze(item, 1), None if mask is None else mask[:, time], output, states
        )
        outputs.append(output)
    return tf.stack(outputs, 1), output, states


def _scan_in_a_graph(
    advance: Any, inputs: tf.Tensor, mask: tf.Tensor | None, states: list[tf.Tensor]
) -> Any:
    count = tf.shape(inputs)[1]

    def take(time: tf.Tensor, previous: tf.Tensor, states: list[tf.Tensor]) -> Any:
        return advance(inputs[:, time], None if mask is None else mask[:, time], previous, states)

    def body(time: tf.Tensor, outputs: Any, previous: tf.Tensor, *states: list[tf.Tensor]) -> Any:
        output, states = take(time, previous, list(states))
        return time + 1, outputs.write(time, output), output, *states

    # The first step shows what the outputs are like.
    first, states = take(0, None, states)
    outputs = tf.TensorArray(first.dtype, size=count).write(0, first)
    _, outputs, last, *states = tf.while_loop(
        lambda time, *_: time < count, body, (tf.constant(1), outputs, first, *states)
    )
    sequence = tf.transpose(outputs.stack(), [1, 0, *range(2, len(first.shape) + 1)])
    return tf.ensure_shape(sequence, [first.shape[0], None, *first.shape[1:]]), last, states


def _keep_states(layer: keras.Layer, batch_size: Any) -> None:
    if not layer.stateful:
        return
    if batch_size is None:
        raise ValueError(
            "When using `stateful=True` in a RNN, the batch size must be static."
            if layer.__is_keras3__
            else "If a RNN is stateful, it needs to know its batch size."
        )
    sizes = _listed(layer.state_size)
    layer._states = [
        tf.Variable(np.zeros([batch_size, size], "float32"), trainable=False) for size in sizes
    ]


class Loop(Partial):
    def call(
        self,
        inputs: Any,
        initial_state: Any = None,
        mask: Any = None,
        training: bool | None = None,
    ) -> Any:
        if isinstance(inputs, (list, tuple)):
            inputs, initial_state = inputs[0], list(inputs[1:]) or initial_state
            mask = mask[0] if isinstance(mask, (list, tuple)) else mask
        inputs = tf.cast(inputs, self.compute_dtype)
        if initial_state is None:
            batch_size = inputs.shape[0] or tf.shape(inputs)[0]
            initial_state = (
                self._states if self.stateful else _zeros(self, batch_size, inputs.dtype)
            )
            if self.stateful and inputs.shape[0] not in (None, initial_state[0].shape[0]):
                raise ValueError(
                    "If an RNN is stateful, the batch size of the input sequences must be the "
                    "same as the batch size of the initial state."
                )
        states = [tf.cast(state, inputs.dtype) for state in _listed(initial_state)]
        if len(states) != len(_listed(self.state_size)):
            raise ValueError(
                f"Layer has {len(_listed(self.state_size))} states but was passed {len(states)} "
                "initial states."
            )
        sequence, last, states = self.__run__(inputs, mask, states, training)
        if self.stateful:
            for variable, state in zip(self._states, states):
                variable.assign(tf.cast(state, variable.dtype))
        output = sequence if self.return_sequences else last
        if not self.return_state:
            return output
        return (output, *states) if self.__is_keras3__ else [output, *states]

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        mask = _listed(mask)[0] if self.return_sequences else None
        return [mask] + [None] * len(_listed(self.state_size)) if self.return_state else mask

    @property
    def states(self) -> Any:
        if self.stateful and self.built:
            return self._states
        return None if self.__is_keras3__ else [None] * len(_listed(self.state_size))

    def reset_states(self, states: Any = None) -> None:
        if not self.stateful and not self.__is_keras3__:
            raise AttributeError("Layer must be stateful.")
        for index, variable in enumerate(self._states if self.stateful and self.built else []):
            variable.assign(tf.zeros_like(variable) if states is None else _listed(states)[index])

    reset_state = reset_states


class OwnCell(Partial):
    @property
    def cell(self) -> Any:
        """The layer has all that its cell would."""
        return self

    def __built__(self, input_shape: Any) -> None:
        self.__open_forget_gate__()
        _keep_states(self, input_shape[0])

    def __run__(
        self,
        inputs: tf.Tensor,
        mask: tf.Tensor | None,
        states: list[tf.Tensor],
        training: bool | None,
    ) -> Any:
        self.__expect__(inputs.shape, 3, self.kernel.shape[0])
        inputs = self.__thinned__(inputs, training)
        if self.__gates__ == 4 and mask is None and not (training and self.recurrent_dropout):
            fused = self.__fused__(inputs, states)
            if fused:
                return fused[0], fused[1], list(fused[1:])
        gates, step = self.__prepare__(inputs, states, training)
        return _scan(self, step, gates, mask, states)


class RNN(Partial):
    cell: Any

    def __settle__(self) -> None:
        if isinstance(self.cell, (list, tuple)):
            self.cell = keras.layers.StackedRNNCells(self.cell)
        if isinstance(self.cell, keras.layers.StackedRNNCells) and self.return_state:
            lacks("the states of stacked cells")

    @property
    def state_size(self) -> Any:
        return self.cell.state_size

    def build(self, input_shape: Any) -> None:
        if not self.cell.built:
            self.cell.__build__((input_shape[0], *input_shape[2:]))
        _keep_states(self, input_shape[0])
        self.built = True

    def __run__(
        self,
        inputs: tf.Tensor,
        mask: tf.Tensor | None,
        states: list[tf.Tensor],
        training: bool | None,
    ) -> Any:
        def step(item: tf.Tensor, states: list[tf.Tensor]) -> Any:
            output, states = self.cell(item, states)
            return output, _listed(states)

        return _scan(self, step, inputs, mask, states)
