"""Recurrent cells: what one step computes."""

from __future__ import annotations

from typing import Any

import keras
import tensorflow as tf


def _listed(states: list[tf.Tensor]) -> Any:
    return list(states) if isinstance(states, (list, tuple)) else [states]


def _weights(cell: keras.Layer) -> Any:
    """The kernel, the recurrent kernel, the input's bias and the state's."""
    kernel, recurrent = (
        tf.cast(weight, cell.compute_dtype) for weight in (cell.kernel, cell.recurrent_kernel)
    )
    if cell.bias is None:
        return kernel, recurrent, 0.0, 0.0
    bias = tf.cast(cell.bias, cell.compute_dtype)
    return (
        (kernel, recurrent, bias[0], bias[1])
        if len(bias.shape) == 2
        else (kernel, recurrent, bias, 0.0)
    )


def _thinning(like: tf.Tensor, rate: float, training: bool | None) -> tf.Tensor:
    """One dropout mask serves all the steps."""
    return tf.nn.dropout(tf.ones_like(like), rate) if training and rate else None


class Gated(Partial):
    """What the three kinds of cell share, and the layers that hold such a cell's weights."""

    def __prepare__(self, inputs: tf.Tensor, states: list[tf.Tensor], training: bool | None) -> Any:
        """The inputs' share of the gates, for one step or for all, and the function of a step."""
        kernel, recurrent, bias, state_bias = _weights(self)
        kept = _thinning(states[0], self.recurrent_dropout, training)

        def step(gates: tf.Tensor, states: list[tf.Tensor]) -> Any:
            seen = states[0] if kept is None else states[0] * kept
            return self.__step__(gates, seen, states, recurrent, state_bias)

        return tf.matmul(inputs, kernel) + bias, step

    def __thinned__(self, inputs: tf.Tensor, training: bool | None) -> tf.Tensor:
        kept = _thinning(
            inputs[:, :1] if len(inputs.shape) == 3 else inputs, self.dropout, training
        )
        return inputs if kept is None else inputs * kept

    def __open_forget_gate__(self) -> None:
        if self.__gates__ == 4 and self.unit_forget_bias and self.bias is not None:
            entering, forgetting, *others = tf.split(tf.convert_to_tensor(self.bias), 4)
            self.bias.assign(tf.concat([entering, tf.ones_like(forgetting), *others], 0))


class SimpleRNN(Partial):
    __gates__ = 1

    @property
    def state_size(self) -> Any:
        return self.units

    def __step__(
        self,
        gates: tf.Tensor,
        seen: tf.Tensor,
        states: list[tf.Tensor],
        recurrent: tf.Tensor,
        state_bias: Any,
    ) -> Any:
        output = self.activation(gates + tf.matmul(seen, recurrent))
        return output, [output]


class GRU(Partial):
    __gates__ = 3

    @property
    def state_size(self) -> Any:
        return self.units

    def __step__(
        self,
        gates: tf.Tensor,
        seen: tf.Tensor,
        states: list[tf.Tensor],
        recurrent: tf.Tensor,
        state_bias: Any,
    ) -> Any:
        sizes = [2 * self.units, self.units]
        switches, candidate = tf.split(gates, sizes, -1)
        if self.reset_after:
            feedback, memory = tf.split(tf.matmul(seen, recurrent) + state_bias, sizes, -1)
        else:
            to_switches, to_candidate = tf.split(recurrent, sizes, -1)
            feedback = tf.matmul(seen, to_switches)
        update, reset = tf.split(self.recurrent_activation(switches + feedback), 2, -1)
        memory = reset * memory if self.reset_after else tf.matmul(reset * seen, to_candidate)
        output = update * states[0] + (1 - update) * self.activation(candidate + memory)
        return output, [output]


class LSTM(Partial):
    recurrent_activation: Any

    __gates__ = 4

    @property
    def state_size(self) -> Any:
        return [self.units, self.units]

    def __settle__(self) -> None:
        if self.recurrent_activation is ...:
            self.recurrent_activation = keras.activations.get(
                "hard_sigmoid" if tf.__version__ < "2" else "sigmoid"
            )

    def __step__(
        self,
        gates: tf.Tensor,
        seen: tf.Tensor,
        states: list[tf.Tensor],
        recurrent: tf.Tensor,
        state_bias: Any,
    ) -> Any:
        admit, forget, candidate, emit = tf.split(gates + tf.matmul(seen, recurrent), 4, -1)
        gate = self.recurrent_activation
        memory = gate(forget) * states[1] + gate(admit) * self.activation(candidate)
        output = gate(emit) * self.activation(memory)
        return output, [output, memory]


class Cell(Partial):
    @property
    def output_size(self) -> Any:
        return self.units

    def __built__(self, input_shape: Any) -> None:
        self.__open_forget_gate__()

    def get_initial_state(
        self, inputs: tf.Tensor | None = None, batch_size: Any = None, dtype: Any = None
    ) -> Any:
        return [
            tf.zeros([batch_size, size], dtype or self.compute_dtype)
            for size in _listed(self.state_size)
        ]

    def call(self, inputs: tf.Tensor, states: list[tf.Tensor], training: bool | None = None) -> Any:
        gates, step = self.__prepare__(
            self.__thinned__(inputs, training), _listed(states), training
        )
        output, new_states = step(gates, _listed(states))
        return output, new_states if isinstance(states, (list, tuple)) else new_states[0]


class StackedRNNCells(Partial):
    @property
    def state_size(self) -> Any:
        return [size for cell in self.cells for size in _listed(cell.state_size)]

    def build(self, input_shape: Any) -> None:
        for cell in self.cells:
            cell.__build__(input_shape)
            input_shape = (input_shape[0], _listed(cell.state_size)[0])
        self.built = True

    def call(self, inputs: tf.Tensor, states: list[tf.Tensor]) -> Any:
        new_states: list[tf.Tensor] = []
        for cell in self.cells:
            own = states[len(new_states) :][: len(_listed(cell.state_size))]
            inputs, own = cell(inputs, own)
            new_states += _listed(own)
        return inputs, new_states
