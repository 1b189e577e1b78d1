"""Draw the main figure from the records, for the README and the book's first page.

python -m experiments.figure
"""

from pathlib import Path

from paradox.book import PROJECT, sizes
from paradox.figures import phones, plots
from paradox.text.files import write_table


def main(folder: Path) -> None:
    plots.use_style()
    figure, points = sizes.one_curve()
    figure.savefig(folder / "one-curve.png")
    (folder / "main-figure-narrow.png").write_bytes(phones.narrow(figure))
    write_table(folder / "one-curve.tsv", points)


if __name__ == "__main__":
    main(PROJECT / "book/_static")
