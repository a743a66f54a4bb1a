"""What `Bidirectional` computes."""

from __future__ import annotations

from typing import Any

import keras
import tensorflow as tf

_MERGES = {
    "concat": lambda ahead, behind: [tf.concat([ahead, behind], -1)],
    "sum": lambda ahead, behind: [ahead + behind],
    "mul": lambda ahead, behind: [ahead * behind],
    "ave": lambda ahead, behind: [(ahead + behind) / 2],
    None: lambda ahead, behind: [ahead, behind],
}


class Bidirectional(Partial):
    layer: Any
    backward_layer: Any

    def __settle__(self) -> None:
        if self.merge_mode not in _MERGES:
            raise ValueError(
                f"Invalid merge mode. Received: {self.merge_mode}. "
                'Merge mode should be one of {"sum", "mul", "ave", "concat", None}'
            )
        layer = self.layer
        self.layer = None
        name = layer.name.removeprefix("forward_")
        self.forward_layer.name = f"forward_{name}"
        if self.backward_layer is None:
            self.backward_layer = self._reversed
            self.backward_layer.name = f"backward_{name}"
            self.backward_layer.go_backwards = not layer.go_backwards
        del self._reversed
        if self.backward_layer.go_backwards == layer.go_backwards:
            raise ValueError(
                "Forward layer and backward layer should have different `go_backwards` value."
            )
        self.stateful, self.return_sequences, self.return_state = (
            layer.stateful,
            layer.return_sequences,
            layer.return_state,
        )
        self.forward_layer.zero_output_for_mask = self.backward_layer.zero_output_for_mask = (
            layer.return_sequences
        )

    def call(
        self,
        inputs: tf.Tensor,
        initial_state: Any = None,
        mask: tf.Tensor | None = None,
        training: bool | None = None,
    ) -> Any:
        half = len(initial_state or []) // 2
        starts = (initial_state[:half], initial_state[half:]) if half else (None, None)
        ahead = self.forward_layer(inputs, initial_state=starts[0], mask=mask)
        behind = self.backward_layer(inputs, initial_state=starts[1], mask=mask)
        states = []
        if self.return_state:
            ahead, behind, states = ahead[0], behind[0], [*ahead[1:], *behind[1:]]
        if self.return_sequences:
            behind = behind[:, ::-1]
        outputs = _MERGES[self.merge_mode](ahead, behind) + states
        if len(outputs) == 1:
            return outputs[0]
        return tuple(outputs) if self.__is_keras3__ else outputs

    def compute_mask(self, inputs: tf.Tensor, mask: tf.Tensor | None = None) -> Any:
        mask = mask if self.return_sequences else None
        return mask if self.merge_mode else [mask, mask]

    def reset_states(self) -> None:
        self.forward_layer.reset_states()
        self.backward_layer.reset_states()

    reset_state = reset_states

    def get_config(self) -> dict[str, Any]:
        return {
            **keras.layers.Layer.get_config(self),
            "layer": keras.layers.serialize(self.forward_layer),
        }
