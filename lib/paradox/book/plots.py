"""The book's plots. Each holds the table that it shows, and has a second layout for phones."""

import base64
import functools
import itertools
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from filelock import FileLock
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from paradox.io import outputs
from paradox.io.files import make_folder, write_table
from paradox.io.tables import format_table
from paradox.names import COLOURS, pairs_label
from paradox.results import dots as dot_plots
from paradox.results.dots import add_legend, line_keys, marker_keys, panels, styles_of

DATA_TYPE, NARROW_TYPE = "text/tab-separated-values", "application/vnd.paradox.narrow-png"
PHONE_WIDTH = 3.9  # inches
DARK_ABOVE = 0.5  # a heatmap's cell with a higher value needs white text
CELL_TEXT: dict[str, Any] = {"ha": "center", "va": "center", "size": 7, "in_layout": False}
LONGEST_BESIDE = 16  # characters of a name in a legend of two columns


def use_style() -> None:
    """Set the book's fonts and colours for all later plots."""
    # Users name their systems, and a name with two dollar signs is not mathematics.
    settings = {"figure.dpi": 130, "text.parse_math": False, "axes.titleweight": "bold", "grid.color": ".9"}
    settings["axes.titley"] = 1  # finding a title's place would take a quarter of the time to draw
    sns.set_theme(context="paper", style="whitegrid", font="DejaVu Sans", font_scale=1.05, rc=settings)


def dots(table: pd.DataFrame, *columns_and_labels: Any, **options: Any) -> Figure:
    """Plot a dot with its interval for each row. It takes `y panel xlabel`, and any `ylabel` and `limits`."""
    shown = table.drop(columns="warning", errors="ignore")  # which a chapter's tables give
    return with_data(dot_plots.dots(shown, *columns_and_labels, **options), table)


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
    styles = styles_of(list(table["series"].unique()))
    figure, axes = panels(table[panel].unique(), 3.2)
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
    add_legend(figure, line_keys(styles))
    return with_data(figure, table)


def scaling(table: pd.DataFrame, panel: str) -> Figure:
    """Plot rates against pairs. `table` has one row per run: `models data pairs value` and `panel`.

    A line joins the means of each kind of `models`. The first kind has dots, and the second squares.
    """
    styles = styles_of(list(table["data"].unique()))
    markers = dict(zip(table["models"].unique(), "os", strict=True))
    figure, axes = panels(table[panel].unique(), 3.9)
    for (name, models, data), runs in table.groupby([panel, "models", "data"], sort=False):
        means, colour = runs.groupby("pairs")["value"].mean(), styles[data][0]
        axes[name].plot(means.index, means, color=colour, linewidth=1.8)
        axes[name].scatter(
            runs["pairs"], runs["value"], 20, colour, marker=markers[models], edgecolor=".25", zorder=3
        )
    for ax in axes.values():
        ax.set(xscale="log", ylim=(0, 1), xlabel="training pairs", ylabel="rate")
        ax.minorticks_off()
        ax.set_xticks(table["pairs"].unique(), map(pairs_label, table["pairs"].unique()), rotation=90)
        ax.label_outer()
    grey = {name: (".4", marker) for name, marker in markers.items()}
    add_legend(figure, line_keys(styles) | marker_keys(grey))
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
    """Plot one point per row, in the colour of its `series`. Any `low high` is a bar along y."""
    styles = styles_of(list(table["series"].unique()))
    figure, axes = panels(table[panel].unique(), 3.3, same_scale)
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
        add_legend(figure, marker_keys(styles))
    return with_data(figure, table)


def grids(table: pd.DataFrame, x: str, y: str, panel: str) -> Figure:
    """Write each `value`, from 0 to 1, in a square of its shade."""
    rows = table[y].unique()
    figure, axes = panels(table[panel].unique(), 0.9 + 0.2 * len(rows))
    for name, ax in axes.items():
        part = table[table[panel] == name]
        wide = part.pivot(index=y, columns=x, values="value").reindex(rows, columns=part[x].unique())
        ax.pcolormesh(wide, vmin=0, vmax=1, cmap="Blues")  # seaborn's heatmap is slower
        for (row, column), value in np.ndenumerate(wide):
            if not np.isnan(value):
                colour = "white" if value > DARK_ABOVE else ".15"
                ax.text(column + 0.5, row + 0.5, f"{value:.2f}", color=colour, **CELL_TEXT)
        ax.set_xticks(np.arange(wide.shape[1]) + 0.5, wide.columns)
        ax.set_yticks(np.arange(len(rows)) + 0.5, rows)
        ax.set(ylim=(len(rows), 0), frame_on=False)
        ax.set_title(ax.get_title(), pad=18)  # above the columns' names
        ax.grid(False)  # or its lines cross the empty squares
        ax.tick_params(labeltop=True, labelbottom=False, labelsize=8, length=0)
    return with_data(figure, table)


def bars(table: pd.DataFrame, x: str, y: str, xlabel: str) -> Figure:
    """Plot counts, each written beside its bar."""
    figure, axes = panels([""], 0.8 + 0.3 * len(table))
    ax, rows = axes[""], range(len(table))  # from Python 3.14, an axis of categories cannot be copied
    ax.bar_label(ax.barh(rows, table[x], color=COLOURS[0]), fmt="{:,.0f}", padding=3)
    ax.set_yticks(rows, table[y])
    ax.set(xlabel=xlabel, xticks=[], xlim=(0, table[x].max() * 1.3), ylim=(len(table) - 0.5, -0.5))
    ax.grid(False)
    return with_data(figure, table)


def with_data(figure: Figure, table: pd.DataFrame) -> Figure:
    """Attach `table` to `figure`. A notebook then holds both, and a plot for phones too."""
    vars(figure).update(table=table, _repr_mimebundle_=functools.partial(_bundle, figure))
    return figure


def _bundle(figure: Figure, **_: object) -> dict[str, str]:
    found = {DATA_TYPE: "\n".join(format_table(data_of(figure))) + "\n"}
    if all(ax.axison for ax in figure.axes):  # a drawing keeps its layout
        found[NARROW_TYPE] = base64.b64encode(narrow(figure)).decode()
    return found


def data_of(figure: Figure) -> pd.DataFrame:
    """Return the table that `with_data` attached."""
    return vars(figure)["table"]


def saved(figure: Figure, name: str, folder: str | None) -> Figure:
    """Return `figure`. With a `folder`, first write it there as NAME.svg and NAME.pdf, with NAME.tsv."""
    if not folder:
        return figure
    make_folder(path := Path(folder).expanduser())
    files = [f"{name}.{kind}" for kind in ("svg", "pdf", "tsv")]
    # Chapters that run at once may share the folder.
    with FileLock(path / ".paradox.lock"), outputs.writing(path, files) as staging:
        dot_plots.save(figure, [staging / each for each in files[:2]])
        write_table(staging / files[2], data_of(figure))
    return figure


def _logarithmic(ax: Axes) -> None:
    ax.set_xscale("log")
    left, right = ax.get_xlim()
    if right < 100 * left:  # which may hold just one power of ten
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.minorticks_off()


def narrow(figure: Figure) -> bytes:
    """Return a PNG in which each panel has the names of its rows. `figure` stays as it is."""
    figure = pickle.loads(pickle.dumps(figure))  # twice as fast as deepcopy
    grid = figure.add_gridspec(len(figure.axes))
    for row, ax in enumerate(figure.axes):
        ax.set_subplotspec(grid[row])
        ax.tick_params(axis="y", labelleft=True)
    height = 0.4 + (figure.get_figheight() - 0.4) * len(figure.axes)
    for legend in list(figure.legends):
        names = [text.get_text() for text in legend.get_texts()]
        columns = 2 if max(map(len, names)) <= LONGEST_BESIDE else 1
        figure.legends.remove(legend)
        handles = list(filter(None, legend.legend_handles))
        figure.legend(handles, names, loc="outside lower center", ncols=columns, frameon=False)
        height += 0.15 * len(names) / columns
    figure.set_size_inches(PHONE_WIDTH, height)
    figure.set_dpi(160)
    return dot_plots.as_png(figure)
