"""The book's plots. A series whose name starts with "paper" is grey, and ours are in colour."""

import base64
import functools
import itertools
import re
import textwrap
from collections.abc import Iterable

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator

from paradox.figures import phones
from paradox.figures.labels import COLOURS, GREYS, label, pairs_label
from paradox.text.tables import format_table

WIDTH = 7.6  # inches: the book's column
DATA_TYPE, NARROW_TYPE = "text/tab-separated-values", "application/vnd.paradox.narrow-png"
# What has one colour and marker throughout the book.
_OF_SIZES = [("#de8f05", "v"), ("#029e73", "D"), ("#0173b2", "o"), ("#cc78bc", "P")]
_FIXED = {
    **dict(zip(("small", "medium", "full", "large"), _OF_SIZES, strict=True)),
    **dict(zip(("11k", "44k", "174k", "336k"), _OF_SIZES, strict=True)),
    "untrained": ("#949494", "X"),
    "t5-small": ("#d55e00", "^"),
    "flan-t5-small": ("#6a3d9a", "P"),
    "toy": ("#4d4d4d", "X"),
    "synthetic": ("#cc78bc", "o"),
    "semi_natural": ("#56b4e9", "o"),
    "natural": ("#ca9161", "o"),
    "unsupportive": ("#4d4d4d", "o"),
    "seen": ("#0173b2", "o"),
    "withheld": ("#d55e00", "D"),
}


def use_style() -> None:
    """Set the book's fonts and colours for all later plots."""
    # Users name their systems, and a name with two dollar signs is not mathematics.
    settings = {"figure.dpi": 130, "text.parse_math": False, "axes.titleweight": "bold", "grid.color": ".9"}
    settings["axes.titley"] = 1  # finding a title's place would take a quarter of the time to draw
    sns.set_theme(context="paper", style="whitegrid", font="DejaVu Sans", font_scale=1.05, rc=settings)


def dots(
    table: pd.DataFrame,
    y: str,
    panel: str,
    xlabel: str,
    ylabel: str = "",
    limits: tuple[float, float] | None = None,
) -> Figure:
    """Plot rates, or values within `limits`. `table` has `series value`, `y`, `panel` and any `low high`.

    Any `least most` is a pale band.
    """
    table = table.reset_index(drop=True)  # seaborn needs a unique index
    series, rows = list(table["series"].unique()), list(table[y].unique())
    styles = _styles(series)
    # The paper's three sizes share a line, and each of our series gets its own.
    lanes = list(dict.fromkeys("paper" if _is_paper(name) else name for name in series))
    lane = table["series"].map(lambda name: lanes.index("paper" if _is_paper(name) else name))
    table = table.assign(height=table[y].map(rows.index) + (lane - (len(lanes) - 1) / 2) * 0.7 / len(lanes))
    # On that line each square is smaller than the one before, so that tied ones all show.
    areas = dict(zip(filter(_is_paper, reversed(series)), (28, 60, 110), strict=False))
    figure, axes = _panels(table[panel].unique(), 1.3 + len(rows) * (0.07 + 0.14 * len(lanes)))
    for name, ax in axes.items():
        for each, part in table[table[panel] == name].groupby("series", sort=False):
            colour, marker = styles[each]
            if "least" in part:
                ax.hlines(part["height"], part["least"], part["most"], color=colour, linewidth=8, alpha=0.3)
            if "low" in part:
                ax.hlines(part["height"], part["low"], part["high"], color=colour, linewidth=1.6)
            mark = {"color": colour, "marker": marker, "s": areas.get(each, 42)}
            sns.scatterplot(part, x="value", y="height", zorder=3, ax=ax, **mark)
        for boundary in range(1, len(rows)):
            ax.axhline(boundary - 0.5, color=".92", linewidth=0.6, zorder=0)
        ax.set(xlim=limits or (-0.05, 1.05), ylim=(len(rows) - 0.5, -0.5), xlabel=xlabel, ylabel=ylabel)
        if limits:
            ax.axvline(0, color=".4", linewidth=0.8, zorder=1)
        else:
            ax.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", ".25", ".5", ".75", "1"])
        ax.set_yticks(range(len(rows)), map(label, rows))
        ax.grid(False, axis="y")
    _legend(figure, _markers(styles))
    return with_data(figure, table.drop(columns="height"))


def curves(
    table: pd.DataFrame,
    x: str,
    y: str,
    panel: str,
    xlabel: str,
    ylabel: str,
    *,
    units: str | None = None,
    log: bool = False,
    top: float | None = None,
) -> Figure:
    """Plot a line for each `series`, with a band where `table` has `low high`.

    With `units`, such as seeds, each has a thin line of its own. `log` is for the x axis.
    """
    styles = _styles(list(table["series"].unique()))
    figure, axes = _panels(table[panel].unique(), 3.2)
    line = {"units": units, "estimator": None, "linewidth": 1} if units else {"marker": "o", "markersize": 4}
    for name, ax in axes.items():
        for each, part in table[table[panel] == name].groupby("series", sort=False):
            colour = styles[each][0]
            sns.lineplot(part, x=x, y=y, color=colour, errorbar=None, ax=ax, **line)
            if "low" in part:
                ax.fill_between(part[x], part["low"], part["high"], color=colour, alpha=0.12, linewidth=0)
        ax.set(xlabel=xlabel, ylabel=ylabel)
        _logarithmic(ax) if log else ax.set_xlim(0, None)
    top = (top or max(1.0, float(table[y].max()))) * 1.04
    figure.axes[0].set_ylim(-0.02 * top, top)
    _legend(figure, _lines(styles))
    return with_data(figure, table)


def scaling(table: pd.DataFrame, panel: str) -> Figure:
    """Plot rates against pairs. `table` has a row a run: `models data pairs value` and `panel`.

    A line joins the means of each kind of `models`. The first kind has dots, and the second squares.
    """
    styles, markers = (
        _styles(list(table["data"].unique())),
        dict(zip(table["models"].unique(), "os", strict=True)),
    )
    figure, axes = _panels(table[panel].unique(), 3.9)
    for (name, models, data), runs in table.groupby([panel, "models", "data"], sort=False):
        means, colour = runs.groupby("pairs")["value"].mean(), styles[data][0]
        axes[name].plot(means.index, means, color=colour, linewidth=1.8)
        axes[name].scatter(
            runs["pairs"], runs["value"], 20, colour, marker=markers[models], edgecolor=".25", zorder=3
        )
    for ax in axes.values():
        ax.set(xscale="log", ylim=(0, 1), xlabel="training pairs", ylabel="rate")
        ax.set_xticks(table["pairs"].unique(), map(pairs_label, table["pairs"].unique()), rotation=90)
        ax.label_outer()
    _legend(figure, _lines(styles) | _markers({name: (".4", marker) for name, marker in markers.items()}))
    return with_data(figure, table)


def mark_phases(ax: Axes, starts: dict[str, float]) -> None:
    """Shade and number the phases. Each runs from its start to the next one's, and the last to the edge."""
    left, right = ax.get_xlim()
    edges = [left, *list(starts.values())[1:], right][: len(starts) + 1]
    for number, (name, span) in enumerate(zip(starts, itertools.pairwise(edges), strict=True)):
        ax.axvspan(*span, color=".5", alpha=0.1 if number % 2 else 0, linewidth=0, zorder=0)
        middle = (span[0] * span[1]) ** 0.5  # on a log axis
        ax.text(middle, 0.98, name, ha="center", va="top", transform=ax.get_xaxis_transform())
    ax.set_xlim(left, right)


def points(
    table: pd.DataFrame,
    x: str,
    y: str,
    panel: str,
    xlabel: str,
    ylabel: str,
    *,
    log: bool = False,
    diagonal: bool = False,
    same_scale: bool = True,
) -> Figure:
    """Plot a point a row, in the colour of its `series`. Any `low high` is a bar along y."""
    styles = _styles(list(table["series"].unique()))
    figure, axes = _panels(table[panel].unique(), 3.3, same_scale)
    for name, ax in axes.items():
        for each, part in table[table[panel] == name].groupby("series", sort=False):
            colour, marker = styles[each]
            if "low" in part:
                ax.vlines(part[x], part["low"], part["high"], color=colour, linewidth=1.2)
            sns.scatterplot(part, x=x, y=y, color=colour, marker=marker, s=26, alpha=0.8, ax=ax)
        ax.set(xlabel=xlabel, ylabel=ylabel)
        if diagonal:
            ax.axline((0, 0), slope=1, color=".4", linewidth=0.8, zorder=0)
        if log:
            _logarithmic(ax)
    if len(styles) > 1:
        _legend(figure, _markers(styles))
    return with_data(figure, table)


def grids(table: pd.DataFrame, x: str, y: str, panel: str) -> Figure:
    """Write each `value`, from 0 to 1, in a square of its shade."""
    rows = table[y].unique()
    figure, axes = _panels(table[panel].unique(), 0.9 + 0.2 * len(rows))
    for name, ax in axes.items():
        part = table[table[panel] == name]
        wide = part.pivot(index=y, columns=x, values="value").reindex(rows, columns=part[x].unique())
        sns.heatmap(wide, vmin=0, vmax=1, cmap="Blues", annot=True, fmt=".2f", cbar=False, ax=ax)
        plt.setp(ax.texts, size=7)
        ax.set(xlabel="", ylabel="")
        ax.set_title(ax.get_title(), pad=18)  # above the columns' names
        ax.grid(False)  # or its lines cross the empty squares
        ax.tick_params(labeltop=True, labelbottom=False, labelsize=8, length=0, rotation=0)
    return with_data(figure, table)


def bars(table: pd.DataFrame, x: str, y: str, xlabel: str) -> Figure:
    """Plot counts, each written beside its bar."""
    figure, axes = _panels([""], 0.8 + 0.3 * len(table))
    ax, rows = axes[""], range(len(table))  # from Python 3.14, an axis of categories cannot be copied
    ax.bar_label(ax.barh(rows, table[x], color=COLOURS[0]), fmt="{:,.0f}", padding=3)
    ax.set_yticks(rows, table[y])
    ax.set(xlabel=xlabel, xticks=[], xlim=(0, table[x].max() * 1.3), ylim=(len(table) - 0.5, -0.5))
    ax.grid(False)
    return with_data(figure, table)


def blank(width: float, height: float) -> Figure:
    """Return an empty figure of that many inches."""
    figure = plt.figure(figsize=(width, height), layout="constrained")
    plt.close(figure)  # or a notebook shows it twice
    return figure


def with_data(figure: Figure, table: pd.DataFrame) -> Figure:
    """Attach `table` to `figure`. A notebook then holds both, and a plot for phones too."""
    vars(figure).update(table=table, _repr_mimebundle_=functools.partial(_bundle, figure))
    return figure


def _bundle(figure: Figure, **_: object) -> dict[str, str]:
    found = {DATA_TYPE: "\n".join(format_table(data_of(figure))) + "\n"}
    if all(ax.axison for ax in figure.axes):  # a drawing keeps its layout
        found[NARROW_TYPE] = base64.b64encode(phones.narrow(figure)).decode()
    return found


def data_of(figure: Figure) -> pd.DataFrame:
    """Return the table that `with_data` attached."""
    return vars(figure)["table"]


def _logarithmic(ax: Axes) -> None:
    ax.set_xscale("log")
    left, right = ax.get_xlim()
    if right < 100 * left:  # which may hold just one power of ten
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.xaxis.set_minor_formatter("")


def _is_paper(series: str) -> bool:
    return series.startswith("paper, ")


def _styles(series: list[str]) -> dict[str, tuple[str, str]]:
    """Choose a colour and a marker for each series."""
    keys = {name: re.split(r",| \(", re.sub("^(desk-|ours, )", "", name))[0] for name in series}
    fixed = {name: _FIXED[key] for name, key in keys.items() if key in _FIXED}
    if len(set(fixed.values())) < len(fixed):  # one system under two names
        fixed = {}
    free = [colour for colour in COLOURS if colour not in dict(fixed.values())] or COLOURS
    ours = zip(itertools.cycle(free), itertools.cycle("oD^vPX"))
    greys = itertools.cycle(GREYS[-sum(map(_is_paper, series)) :])
    return {name: (next(greys), "s") if _is_paper(name) else fixed.get(name) or next(ours) for name in series}


def _panels(names: Iterable[str], height: float, same_scale: bool = True) -> tuple[Figure, dict[str, Axes]]:
    """Return a figure with a panel for each name, side by side, and as a rule on one y axis."""
    names = list(names)
    figure = blank(WIDTH, height)
    axes = figure.subplots(1, len(names), sharey=same_scale, squeeze=False)
    for name, ax in zip(names, axes[0], strict=True):
        ax.set_title(label(name) if len(names) > 1 else "")
    return figure, dict(zip(names, axes[0], strict=True))


def _markers(styles: dict[str, tuple[str, str]]) -> dict[str, Line2D]:
    return {
        name: Line2D([], [], color=colour, marker=marker, ls="") for name, (colour, marker) in styles.items()
    }


def _lines(styles: dict[str, tuple[str, str]]) -> dict[str, Line2D]:
    return {name: Line2D([], [], color=colour) for name, (colour, _) in styles.items()}


def _legend(figure: Figure, handles: dict[str, Line2D]) -> None:
    names = [textwrap.fill(label(name), 50) for name in handles]
    longest = max(map(len, names))
    columns = 2 if longest > 32 else 3
    if len(names) <= 5 and longest < 20:
        columns = len(names)
    figure.legend(list(handles.values()), names, loc="outside lower center", ncols=columns, frameon=False)
