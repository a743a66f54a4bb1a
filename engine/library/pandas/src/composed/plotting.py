"""`.plot` and `.hist`, on top of `matplotlib.pyplot`."""

from __future__ import annotations

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from pandas._core import columns_of, inner, is_frame, is_numeric, is_series, listed


def _positions(labels: Any, is_discrete: Any, set_ticks: Any) -> Any:
    """Where the rows go along an axis. Labels that are not numbers name some of the ticks."""
    if is_numeric(labels) and not is_discrete:
        return labels.values
    step = 1 if is_discrete else max(len(labels) // 5, 1)
    set_ticks(
        list(range(0, len(labels), step)),
        [text.strip() for text in inner.label_texts(labels[::step])],
    )
    return np.arange(len(labels))


def _lines(axes: Any, labels: Any, columns: Any, styles: Any) -> None:
    places = _positions(labels, False, axes.set_xticks)
    for column, style in zip(columns, styles):
        axes.plot(places, column.values, *listed(style.pop("style", [])), **style)


def _bars(axes: Any, labels: Any, columns: Any, styles: Any, is_upright: Any, stacked: Any) -> None:
    places = _positions(labels, True, axes.set_xticks if is_upright else axes.set_yticks)
    width, base = 0.5 if stacked else 0.5 / len(columns), np.zeros(len(labels))
    for at, (column, style) in enumerate(zip(columns, styles)):
        middles, sizes = (
            places if stacked else places - 0.25 + (at + 0.5) * width,
            column.fillna(0).values,
        )
        (axes.bar if is_upright else axes.barh)(middles, sizes, width, base, **style)
        base = base + sizes * stacked


def _plot(
    table: pd.Series | pd.DataFrame,
    x: Any = None,
    y: Any = None,
    kind: str = "line",
    ax: Any = None,
    *,
    subplots: bool = False,
    figsize: Any = None,
    title: Any = None,
    grid: Any = None,
    legend: Any = None,
    stacked: bool = False,
    bins: Any = 10,
    logx: bool = False,
    logy: bool = False,
    xlim: Any = None,
    ylim: Any = None,
    xlabel: Any = None,
    ylabel: Any = None,
    rot: Any = None,
    **style: Any,
) -> Any:
    if (
        kind not in ("line", "bar", "barh", "hist", "scatter")
        or stacked
        and not kind.startswith("bar")
    ):
        lacks(f"a pandas plot of kind {kind!r}" + ", stacked" * stacked)
    chosen = table if x is None else table.set_index(x)
    columns = [
        column for column in columns_of(chosen if y is None else chosen[y]) if is_numeric(column)
    ]
    if not columns:
        raise TypeError("no numeric data to plot")
    if subplots:
        panels = plt.subplots(len(columns), 1, figsize=figsize, squeeze=False)[1].flatten()
        for column, panel in zip(columns, panels):
            _plot(
                column,
                kind=kind,
                ax=panel,
                title=title if panel is panels[0] else None,
                grid=grid,
                legend=True,
                bins=bins,
                **style,
            )
        return panels
    axes = ax or (
        plt.gca() if is_series(table) and figsize is None else plt.subplots(figsize=figsize)[1]
    )
    styles = [{"label": str(column.name), **style} for column in columns]
    for at, own in enumerate(styles if len(columns) > 1 else []):
        own.update(
            {name: value[at % len(value)] for name, value in own.items() if isinstance(value, list)}
        )
    if kind == "line":
        _lines(axes, chosen.index, columns, styles)
    elif kind == "scatter":
        colours = (
            {"c": table[style["c"]].values}
            if isinstance(style.get("c"), str) and style["c"] in table
            else {}
        )
        axes.scatter(chosen.index.values, columns[0].values, **{"s": 20, **style, **colours})
    elif kind == "hist":
        edges = np.histogram_bin_edges(
            np.concatenate([column.dropna().values for column in columns]), bins
        )
        for column, own in zip(columns, styles):
            axes.hist(column.dropna().values, edges, **own)
    else:
        _bars(axes, chosen.index, columns, styles, kind == "bar", stacked)
    along, across = {
        "hist": (None, "Frequency"),
        "scatter": (x, y),
        "barh": (None, chosen.index.name),
    }.get(kind, (chosen.index.name, None))
    settings = {
        "title": title,
        "xlabel": xlabel or along,
        "ylabel": across if ylabel is None else ylabel,
        "xlim": xlim,
        "ylim": ylim,
        "xscale": "log" if logx else None,
        "yscale": "log" if logy else None,
    }
    axes.set(**{name: value for name, value in settings.items() if value is not None})
    if rot:
        axes.tick_params(axis="x", labelrotation=rot)
    if grid:
        axes.grid(True)
    if legend or legend is None and is_frame(table) and kind != "scatter":
        axes.legend()
    return axes


class _Plots(Partial):
    def __init__(self, table: pd.Series | pd.DataFrame) -> None:
        self._table = table

    def __call__(self, *args: Any, **options: Any) -> Any:
        return _plot(self._table, *args, **options)

    def __getattr__(self, kind: Any) -> Any:
        return lambda *args, **options: _plot(self._table, *args, **{"kind": kind, **options})


class _Shared:
    plot = property(_Plots)


class _Series:
    def hist(
        self: pd.Series,
        *,
        ax: Any = None,
        grid: bool = True,
        figsize: Any = None,
        bins: Any = 10,
        **style: Any,
    ) -> Any:
        return _plot(
            self, kind="hist", ax=ax, grid=grid, figsize=figsize, bins=bins, ylabel="", **style
        )


class _Frame:
    def hist(
        self: pd.DataFrame,
        column: Any = None,
        *,
        grid: bool = True,
        figsize: Any = None,
        layout: Any = None,
        bins: Any = 10,
        **style: Any,
    ) -> Any:
        columns = columns_of(
            (self if column is None else self[listed(column)]).select_dtypes("number")
        )
        side = math.ceil(math.sqrt(len(columns)))
        rows, width = layout or (
            (1, 2) if len(columns) == 2 else (side - ((side - 1) * side >= len(columns)), side)
        )
        panels = plt.subplots(rows, width, figsize=figsize, squeeze=False)[1]
        for at, panel in enumerate(panels.flatten()):
            if at < len(columns):
                columns[at].hist(
                    ax=panel, grid=grid, bins=bins, title=str(columns[at].name), **style
                )
            else:
                panel.axis("off")
        return panels
