"""The callbacks that schedule, log or merely pass on what happens."""

from __future__ import annotations

import math
import os
import sys
from typing import Any

from keras.callbacks import Callback


class LearningRateScheduler(Callback):
    def __init__(self, schedule: Any, verbose: int = 0) -> None:
        self.schedule, self.verbose = schedule, verbose

    def on_epoch_begin(self, epoch: int, logs: dict[str, Any] | None = None) -> None:
        try:
            rate = self.schedule(epoch, self._learning_rate)
        except TypeError:
            rate = self.schedule(epoch)
        kind = type(rate).__name__
        if self._in_keras3 and kind not in ("float", "float32", "float64"):
            raise ValueError(
                f"The output of the `schedule` function should be a float. Got: {rate}"
            )
        if kind not in ("float", "float32", "float64", "EagerTensor"):
            raise ValueError(f'The output of the "schedule" function should be float. Got: {rate}')
        self.model.optimizer.learning_rate = rate
        if self.verbose > 0:
            print(f"\nEpoch {epoch + 1}: LearningRateScheduler setting learning rate to {rate}.")

    def on_epoch_end(self, epoch: int, logs: dict[str, Any] | None = None) -> None:
        self._log_learning_rate(logs)


class CSVLogger(Callback):
    def __init__(self, filename: Any, separator: str = ",", append: bool = False) -> None:
        self.filename, self.sep, self.append = os.fspath(filename), separator, append
        self.keys: list[str] = []

    def _write(self, cells: list[str]) -> None:
        quoted = [
            '"' + cell.replace('"', '""') + '"' if self.sep in cell or '"' in cell else cell
            for cell in cells
        ]
        with open(self.filename, "a", newline="") as file:
            file.write(self.sep.join(quoted) + "\r\n")

    def on_train_begin(self, logs: dict[str, Any] | None = None) -> None:
        open(self.filename, "a" if self.append else "w").close()
        if self._in_keras3:
            self.keys = []

    def on_epoch_end(self, epoch: int, logs: dict[str, Any] | None = None) -> None:
        logs = logs or {}
        if not self.keys:
            self.keys = sorted(logs)
            # Validation may come in a later epoch.
            if not any(key.startswith("val_") for key in logs):
                self.keys += ["val_" + key for key in self.keys]
        if os.path.getsize(self.filename) == 0:
            self._write(["epoch"] + self.keys)
        self._write([str(epoch)] + [_cell(logs.get(key, "NA")) for key in self.keys])


def _cell(value: Any) -> str:
    if getattr(value, "ndim", 0) > 0:
        return '"[' + ", ".join(str(item) for item in value) + ']"'
    return str(value)


class LambdaCallback(Callback):
    def __init__(self, on_epoch_begin: Any = None, on_epoch_end: Any = None, **hooks: Any) -> None:
        hooks.update(on_epoch_begin=on_epoch_begin, on_epoch_end=on_epoch_end)
        for name, hook in hooks.items():
            if hook is not None:
                setattr(self, name, hook)


class TerminateOnNaN(Callback):
    def __init__(self) -> None:
        pass

    def on_batch_end(self, batch: int, logs: dict[str, Any] | None = None) -> None:
        if not math.isfinite((logs or {}).get("loss", 0.0)):
            print(f"Batch {batch}: Invalid loss, terminating training")
            self.model.stop_training = True


class TensorBoard(Callback):
    def __init__(self, log_dir: Any = "logs", *args: Any, **kwargs: Any) -> None:
        self.log_dir = os.fspath(log_dir)

    def on_train_begin(self, logs: dict[str, Any] | None = None) -> None:
        print("tpulab: `TensorBoard` is a stand-in, and writes no logs.", file=sys.stderr)
