"""A plot laid out again for a phone, with its panels one above another."""

import io
import pickle

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

WIDTH = 3.9  # inches
LONGEST_BESIDE = 16  # characters of a name in a legend of two columns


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
        figure.legend(
            list(filter(None, legend.legend_handles)),
            names,
            loc="outside lower center",
            ncols=columns,
            frameon=False,
        )
        height += 0.15 * len(names) / columns
    figure.set_size_inches(WIDTH, height)
    figure.set_dpi(160)
    FigureCanvasAgg(figure).print_png(png := io.BytesIO())  # savefig would draw it twice
    return png.getvalue()
