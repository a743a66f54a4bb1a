"""The callbacks that act on whether one of the logs has improved."""

from __future__ import annotations

import os
import sys
from typing import Any

import numpy as np
from keras.callbacks import Callback


def _gain(callback: Any, value: Any, reference: float | None) -> float:
    """By how much `value` is better than `reference`."""
    return value - reference if _is_maximised(callback) else reference - value


def _is_maximised(callback: Any) -> bool:
    monitor = callback.monitor
    if callback.mode in ("min", "max"):
        return callback.mode == "max"
    if not callback._in_keras3:
        if isinstance(callback, EarlyStopping):
            return monitor.endswith(("acc", "accuracy", "auc"))
        return "acc" in monitor or monitor.startswith("fmeasure")
    name = monitor.removeprefix("val_")
    is_maximised = False if name == "loss" else callback._is_maximised(name)
    if is_maximised is None:
        raise ValueError(
            f"{type(callback).__name__} callback received monitor={monitor}, but Keras isn't able "
            "to automatically determine whether that metric should be maximized or minimized. "
            "Pass `mode='max'` in order to monitor based on the highest metric value, or pass "
            "`mode='min'` in order to use the lowest value."
        )
    return is_maximised


def _worst(callback: Any) -> float | None:
    """What `best` is before the first epoch."""
    if callback._in_keras3:
        return None
    return float("-inf") if _is_maximised(callback) else float("inf")


def _improves(callback: Any, value: Any, reference: float | None) -> bool:
    return reference is None or _gain(callback, value, reference) > callback.min_delta


def _monitored(callback: Any, logs: dict[str, Any] | None, purpose: str) -> Any:
    _is_maximised(callback)
    logs = logs or {}
    if callback.monitor not in logs:
        print(
            f"WARNING: {purpose} conditioned on metric `{callback.monitor}` which is not "
            f"available. Available metrics are: {','.join(logs)}",
            file=sys.stderr,
        )
    return logs.get(callback.monitor)


def _say(callback: Any, text: str) -> None:
    if callback.verbose > 0:
        print(text)


class EarlyStopping(Callback):
    def __init__(
        self,
        monitor: str = "val_loss",
        min_delta: float = 0,
        patience: int = 0,
        verbose: int = 0,
        mode: str = "auto",
        baseline: float | None = None,
        restore_best_weights: bool = False,
        start_from_epoch: int = 0,
    ) -> None:
        self.monitor, self.mode, self.min_delta = monitor, mode, abs(min_delta)
        self.patience, self.baseline, self.start_from_epoch = patience, baseline, start_from_epoch
        self.verbose, self.restore_best_weights = verbose, restore_best_weights
        self._start_over()

    def _start_over(self) -> None:
        self.wait = self.stopped_epoch = self.best_epoch = 0
        self.best, self.best_weights = _worst(self), None

    def _restore(self) -> None:
        if self.best_weights is not None:
            _say(
                self,
                f"Restoring model weights from the end of the best epoch: {self.best_epoch + 1}.",
            )
            self.model.set_weights(self.best_weights)

    def get_monitor_value(self, logs: dict[str, Any] | None) -> Any:
        return _monitored(self, logs, "Early stopping")

    def on_train_begin(self, logs: dict[str, Any] | None = None) -> None:
        self._start_over()

    def on_epoch_end(self, epoch: int, logs: dict[str, Any] | None = None) -> None:
        value = self.get_monitor_value(logs)
        if value is None or epoch < self.start_from_epoch:
            return
        is_best = _improves(self, value, self.best)
        if self.restore_best_weights and (is_best or self.best_weights is None):
            self.best_weights = self.model.get_weights()
        self.wait = 0 if is_best and _improves(self, value, self.baseline) else self.wait + 1
        if is_best:
            self.best, self.best_epoch = value, epoch
        elif epoch > 0 and self.wait >= self.patience:
            self.stopped_epoch, self.model.stop_training = epoch, True
            # Keras 2 restores the weights only if it stops the training.
            if not self._in_keras3:
                self._restore()

    def on_train_end(self, logs: dict[str, Any] | None = None) -> None:
        if self.stopped_epoch > 0:
            _say(self, f"Epoch {self.stopped_epoch + 1}: early stopping")
        if self._in_keras3:
            self._restore()


class ReduceLROnPlateau(Callback):
    def __init__(
        self,
        monitor: str = "val_loss",
        factor: float = 0.1,
        patience: int = 10,
        verbose: int = 0,
        mode: str = "auto",
        min_delta: float = 0.0001,
        cooldown: int = 0,
        min_lr: float = 0.0,
    ) -> None:
        if factor >= 1.0:
            received = f"Received factor={factor}" if self._in_keras3 else f"Got {factor}"
            raise ValueError(f"ReduceLROnPlateau does not support a factor >= 1.0. {received}")
        self.monitor, self.mode, self.min_delta = monitor, mode, abs(min_delta)
        self.factor, self.min_lr, self.verbose = factor, min_lr, verbose
        self.patience, self.cooldown = patience, cooldown
        self.wait, self.cooldown_counter, self.best = 0, 0, _worst(self)

    def in_cooldown(self) -> bool:
        return self.cooldown_counter > 0

    def on_train_begin(self, logs: dict[str, Any] | None = None) -> None:
        self.wait, self.cooldown_counter, self.best = 0, 0, _worst(self)

    def on_epoch_end(self, epoch: int, logs: dict[str, Any] | None = None) -> None:
        rate = self._learning_rate
        self._log_learning_rate(logs)
        value = _monitored(self, logs, "Learning rate reduction is")
        if value is None:
            return
        if self.in_cooldown():
            self.wait, self.cooldown_counter = 0, self.cooldown_counter - 1
        if _improves(self, value, self.best):
            self.wait, self.best = 0, value
            return
        if self.in_cooldown():
            return
        self.wait += 1
        if self.wait >= self.patience and rate > float(np.float32(self.min_lr)):
            lower = max(rate * self.factor, self.min_lr)
            self.model.optimizer.learning_rate = lower
            self.wait, self.cooldown_counter = 0, self.cooldown
            _say(self, f"\nEpoch {epoch + 1}: ReduceLROnPlateau reducing learning rate to {lower}.")


def _check_extension(path: str, is_weights_only: bool) -> None:
    if is_weights_only and not path.endswith(".weights.h5"):
        raise ValueError(
            "When using `save_weights_only=True` in `ModelCheckpoint`, the filepath provided must "
            f"end in `.weights.h5` (Keras weights format). Received: filepath={path}"
        )
    if not path.endswith((".keras", ".h5")):
        raise ValueError(
            "The filepath provided must end in `.keras` (Keras model format). "
            f"Received: filepath={path}"
        )


def _is_worth_saving(callback: Any, logs: dict[str, Any], path: str) -> bool:
    """Also says why, if the callback is verbose."""
    prefix, monitor, best = f"\nEpoch {callback._epoch + 1}:", callback.monitor, callback.best
    if not callback.save_best_only:
        _say(callback, f"{prefix} saving model to {path}")
        return True
    if monitor not in logs:
        print(f"WARNING: Can save best model only with {monitor} available.", file=sys.stderr)
        return callback._in_keras3
    shown = "None" if best is None else f"{best:.5f}"
    if not _improves(callback, logs[monitor], best):
        _say(callback, f"{prefix} {monitor} did not improve from {shown}")
        return False
    callback.best = logs[monitor]
    _say(
        callback,
        f"{prefix} {monitor} improved from {shown} to {callback.best:.5f}, saving model to {path}",
    )
    return True


def _save(callback: Any, logs: dict[str, Any]) -> None:
    try:
        path = callback.filepath.format(epoch=callback._epoch + 1, **logs)
    except KeyError as missing:
        raise KeyError(
            f'Failed to format this callback filepath: "{callback.filepath}". Reason: {missing}'
        ) from None
    if not _is_worth_saving(callback, logs, path):
        return
    if os.path.dirname(path):
        os.makedirs(os.path.dirname(path), exist_ok=True)
    callback.model._save_checkpoint(path, callback.save_weights_only)
    if callback._in_keras3:
        _say(callback, f"\nEpoch {callback._epoch + 1}: finished saving model to {path}")


class _Checkpointing(Callback):
    def __init__(
        self,
        filepath: Any,
        monitor: str = "val_loss",
        verbose: int = 0,
        save_best_only: bool = False,
        save_weights_only: bool = False,
        mode: str = "auto",
        save_freq: str | int = "epoch",
        *,
        options: Any = None,
        initial_value_threshold: float | None = None,
        period: int | None = None,
    ) -> None:
        self.filepath, self.options, self.verbose = os.fspath(filepath), options, verbose
        self.save_best_only, self.save_weights_only = save_best_only, save_weights_only
        self.monitor, self.mode, self.min_delta = monitor, mode, 0
        self.save_freq, self.period = save_freq, period or 1
        self.best = _worst(self) if initial_value_threshold is None else initial_value_threshold
        self._epoch = self._unsaved = self._batches = 0
        if self._in_keras3:
            for name, value in (("options", options), ("period", period)):
                if value is not None:
                    raise TypeError(
                        f"ModelCheckpoint.__init__() got an unexpected keyword argument '{name}'"
                    )
            _check_extension(self.filepath, save_weights_only)
        if save_freq != "epoch" and not isinstance(save_freq, int):
            raise ValueError(
                f"Unrecognized save_freq: {save_freq}. "
                "Expected save_freq are 'epoch' or integer values"
            )

    def on_epoch_begin(self, epoch: int, logs: dict[str, Any] | None = None) -> None:
        self._epoch, self._batches = epoch, 0

    def on_train_batch_end(self, batch: int, logs: dict[str, Any] | None = None) -> None:
        if isinstance(self.save_freq, int):
            self._unsaved += batch + 1 - self._batches
            self._batches = batch + 1
            if self._unsaved >= self.save_freq:
                self._unsaved = 0
                _save(self, {"batch": batch + 1, **(logs or {})})

    def on_epoch_end(self, epoch: int, logs: dict[str, Any] | None = None) -> None:
        _is_maximised(self)
        if self.save_freq == "epoch":
            self._unsaved += 1
            if self._unsaved >= self.period:
                self._epoch, self._unsaved = epoch, 0
                _save(self, logs or {})
