"""The dot plot of rates, with the colours, panels and legends that the book's other plots share.

A series whose name starts with "paper" is grey, and all others are in colour.
"""

import functools
import io
import itertools
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from paradox.names import COLOURS, GREYS, OWN, label

WIDTH = 7.6  # inches: the book's column
# What has one colour and marker throughout the book.
_OF_SIZES = [("#de8f05", "v"), ("#029e73", "D"), ("#0173b2", "o"), ("#cc78bc", "P")]
_FIXED = {
    **dict(zip(("small", "medium", "full", "large"), _OF_SIZES, strict=True)),
    **dict(zip(("11k", "44k", "174k", "336k"), _OF_SIZES, strict=True)),
    "untrained": ("#949494", "X"),
    "t5-small": ("#d55e00", "^"),
    "flan-t5-small": ("#6a3d9a", "P"),
    "synthetic": ("#cc78bc", "o"),
    "semi_natural": ("#56b4e9", "o"),
    "natural": ("#ca9161", "o"),
    "unsupportive": ("#4d4d4d", "o"),
}

# Text stays text, in fonts that journals accept, and the same figure gives the same file.
_FOR_FILES: dict[Any, Any] = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "paradox"}
_UNDATED = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def of_summary(summary: pd.DataFrame) -> Figure:
    """Draw a row for each rate, with a dot and its interval for each of the first seven systems."""
    shown = summary[summary["system"].isin(summary["system"].unique()[: len(COLOURS)])]
    rates = [
        textwrap.fill(f"{test}: {condition}" if data == OWN else f"{label(condition)}, {label(data)}", 40)
        for test, condition, data in shown[["test", "condition", "data"]].to_numpy()
    ]
    shown = shown.assign(series=shown["system"], rate=rates, panel="")
    limits = (-1.05, 1.05) if (shown["low"] < 0).any() else None
    # Users name their systems, and a name with two dollar signs is not mathematics.
    with matplotlib.rc_context({"text.parse_math": False}):
        return dots(shown, "rate", "panel", "rate, with its 95% interval", limits=limits)


def save(figure: Figure, paths: Iterable[Path]) -> None:
    """Write a figure as SVG or PDF, by each path's suffix."""
    with matplotlib.rc_context(_FOR_FILES):
        for path in paths:
            figure.savefig(path, metadata=_UNDATED[path.suffix])


def dots(
    table: pd.DataFrame,
    y: str,
    panel: str,
    xlabel: str,
    ylabel: str = "",
    limits: tuple[float, float] | None = None,
) -> Figure:
    """Plot rates, or values within `limits`. `table` has `series value`, `y`, `panel` and any `low high`.

    Any `least most` is a pale band, and a row with a `warning` has a hollow mark.
    """
    series, rows = list(table["series"].unique()), list(table[y].unique())
    styles = styles_of(series)
    # The paper's three sizes share a line, and each of our series gets its own.
    lanes = list(dict.fromkeys("paper" if _is_paper(name) else name for name in series))
    lane = table["series"].map(lambda name: lanes.index("paper" if _is_paper(name) else name))
    table = table.assign(height=table[y].map(rows.index) + (lane - (len(lanes) - 1) / 2) * 0.7 / len(lanes))
    # On that line each square is smaller than the one before, so that tied ones all show.
    areas = dict(zip(filter(_is_paper, reversed(series)), (28, 60, 110), strict=False))
    figure, axes = panels(table[panel].unique(), 1.3 + len(rows) * (0.07 + 0.14 * len(lanes)))
    for name, ax in axes.items():
        for each, part in table[table[panel] == name].groupby("series", sort=False):
            colour, marker = styles[each]
            if "least" in part:
                ax.hlines(part["height"], part["least"], part["most"], color=colour, linewidth=8, alpha=0.3)
            if "low" in part:
                ax.hlines(part["height"], part["low"], part["high"], color=colour, linewidth=1.6)
            is_hollow = part.get("warning", pd.Series("", part.index)).fillna("") != ""
            faces, edges = np.where(is_hollow, "white", colour), np.where(is_hollow, colour, "white")
            look: dict[str, Any] = {"marker": marker, "edgecolors": edges, "linewidths": 0.6, "zorder": 3}
            ax.scatter(part["value"], part["height"], areas.get(each, 42), faces, **look)
        for boundary in range(1, len(rows)):
            ax.axhline(boundary - 0.5, color=".92", linewidth=0.6, zorder=0)
        ax.set(xlim=limits or (-0.05, 1.05), ylim=(len(rows) - 0.5, -0.5), xlabel=xlabel, ylabel=ylabel)
        if limits:
            ax.axvline(0, color=".4", linewidth=0.8, zorder=1)
        else:
            ax.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", ".25", ".5", ".75", "1"])
        ax.set_yticks(range(len(rows)), map(label, rows))
        ax.grid(False, axis="y")
    add_legend(figure, marker_keys(styles))
    return figure


def blank(width: float, height: float) -> Figure:
    """Return an empty figure of that many inches, which a notebook can show. It opens no window."""
    figure = Figure((width, height), layout="constrained")
    FigureCanvasAgg(figure)
    vars(figure)["_repr_png_"] = functools.partial(as_png, figure)
    return figure


def as_png(figure: Figure) -> bytes:
    """Draw a figure as a PNG."""
    FigureCanvasAgg(figure).print_png(png := io.BytesIO())  # savefig would draw it twice
    return png.getvalue()


def _is_paper(series: str) -> bool:
    return series.startswith("paper, ")


def styles_of(series: list[str]) -> dict[str, tuple[str, str]]:
    """Choose a colour and a marker for each series."""
    keys = {name: re.split(r",| \(", re.sub("^(desk-|ours, )", "", name))[0] for name in series}
    fixed = {name: _FIXED[key] for name, key in keys.items() if key in _FIXED}
    if len(set(fixed.values())) < len(fixed):  # one system under two names
        fixed = {}
    free = [colour for colour in COLOURS if colour not in dict(fixed.values())] or COLOURS
    ours = zip(itertools.cycle(free), itertools.cycle("oD^vPX"))
    greys = itertools.cycle(GREYS[-sum(map(_is_paper, series)) :])
    return {name: (next(greys), "s") if _is_paper(name) else fixed.get(name) or next(ours) for name in series}


def panels(names: Iterable[str], height: float, same_scale: bool = True) -> tuple[Figure, dict[str, Axes]]:
    """Return a figure with a panel for each name, side by side, and as a rule on one y axis."""
    names = list(names)
    figure = blank(WIDTH, height)
    axes = figure.subplots(1, len(names), sharey=same_scale, squeeze=False)
    for name, ax in zip(names, axes[0], strict=True):
        ax.set_title(label(name) if len(names) > 1 else "")
    return figure, dict(zip(names, axes[0], strict=True))


def marker_keys(styles: dict[str, tuple[str, str]]) -> dict[str, Line2D]:
    """Return what a legend shows for each series of points."""
    return {
        name: Line2D([], [], color=colour, marker=marker, ls="") for name, (colour, marker) in styles.items()
    }


def line_keys(styles: dict[str, tuple[str, str]]) -> dict[str, Line2D]:
    """Return what a legend shows for each series of lines."""
    return {name: Line2D([], [], color=colour) for name, (colour, _) in styles.items()}


def add_legend(figure: Figure, handles: dict[str, Line2D]) -> None:
    """Put a legend under the figure."""
    names = [textwrap.fill(label(name), 50) for name in handles]
    longest = max(map(len, names))
    columns = 2 if longest > 32 else 3
    if len(names) <= 5 and longest < 20:
        columns = len(names)
    for ncols in range(columns, 0, -1):  # Take fewer columns until the legend fits the figure.
        figure.legends.clear()
        legend = figure.legend(
            handles.values(), names, loc="outside lower center", ncols=ncols, frameon=False
        )
        if legend.get_window_extent().width <= figure.bbox.width:
            break
