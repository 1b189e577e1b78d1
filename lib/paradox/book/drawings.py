"""Drawings that are not plots of data: trees, and the binding of fillers to roles."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from paradox.book.plots import with_data
from paradox.names import COLOURS
from paradox.results.dots import WIDTH, blank

_CENTRED: dict[str, Any] = {"ha": "center", "va": "center", "size": 8}


def trees(titled: Sequence[tuple[str, Any]], columns: int = 1, marked: Any = None) -> Figure:
    """Draw NLTK trees, with the subtree `marked` in colour. A node without children is an open end."""
    rows = [titled[at : at + columns] for at in range(0, len(titled), columns)]
    heights = [max(tree.height() for _, tree in row) for row in rows]
    figure = blank(WIDTH, sum(0.4 + 0.27 * height for height in heights))
    axes = []
    grid = figure.add_gridspec(len(rows), height_ratios=heights)
    for number, (row, height) in enumerate(zip(rows, heights, strict=True)):
        widths = [len(list(tree.subtrees())) ** 1.3 for _, tree in row]
        places = grid[number].subgridspec(1, len(row), width_ratios=widths)
        axes += [(figure.add_subplot(places[column]), height) for column in range(len(row))]
    for (ax, height), (title, tree) in zip(axes, titled, strict=True):
        _, width = _node(ax, tree, 0, 0, marked, False)
        ax.set(xlim=(0, width), ylim=(height - 0.6, -0.5))
        ax.set_title(title, fontsize=9)
        ax.axis("off")
    drawn = [(title, " ".join(str(tree).split())) for title, tree in titled]
    return with_data(figure, pd.DataFrame(drawn, columns=["title", "tree"]))


def _node(ax: Axes, node: Any, left: float, depth: int, marked: Any, inside: bool) -> tuple[float, float]:
    """Draws it from `left` on. Returns its middle and its right edge."""
    inside = inside or node is marked
    is_word, colour = isinstance(node, str), COLOURS[1] if inside else ".15"
    text, right, middles = node if is_word else node.label(), left, []
    for child in [] if is_word else node:
        middle, right = _node(ax, child, right, depth + 1, marked, inside)
        middles.append(middle)
    right = max(right, left + 1.5 + max(3, len(text)))
    middle = (middles[0] + middles[-1]) / 2 if middles else (left + right) / 2
    for each in middles:
        ax.plot([middle, each], [depth + 0.28, depth + 0.7], color=colour, linewidth=0.7)
    ax.text(middle, depth, text, color=colour, style="italic" if is_word else "normal", **_CENTRED)
    return middle, right


def binding(fillers: dict[str, np.ndarray], roles: dict[str, np.ndarray]) -> Figure:
    """Draw each filler and role beside their product, and then the sum of all products."""
    figure = blank(WIDTH, 2.3)
    axes = figure.subplots(1, len(fillers) + 1, gridspec_kw={"wspace": 0.15})
    products = [np.outer(*pair) for pair in zip(fillers.values(), roles.values(), strict=True)]
    products.append(np.sum(products, 0))
    grids = [np.pad(each.astype(float), (2, 0), constant_values=np.nan) for each in products]
    for grid, filler, role in zip(grids, fillers.values(), roles.values(), strict=False):
        grid[2:, 0], grid[0, 2:] = filler, role
    titles = [f"+ {filler} ⊗ {role}" for filler, role in zip(fillers, roles, strict=True)]
    titles[0] = titles[0].removeprefix("+ ")
    for ax, grid, title in zip(axes, grids, [*titles, "= the sequence"], strict=True):
        ax.pcolormesh(grid[::-1], cmap="RdBu", vmin=-3, vmax=3, edgecolors="white", linewidth=1)
        for (row, column), value in np.ndenumerate(grid[::-1]):
            if not np.isnan(value):
                text, colour = f"{value + 0:g}".replace("-", "−"), "white" if abs(value) > 1.5 else "black"
                ax.text(column + 0.5, row + 0.5, text, color=colour, **_CENTRED)
        ax.set(title=title, aspect="equal")
        ax.axis("off")
    cells = [
        (title, *at, value)
        for title, each in zip(titles, products, strict=False)
        for at, value in np.ndenumerate(each)
    ]
    return with_data(figure, pd.DataFrame(cells, columns=["product", "row", "column", "value"]))
