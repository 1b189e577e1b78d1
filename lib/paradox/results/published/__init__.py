"""The numbers that the three papers published."""

from pathlib import Path

import pandas as pd

from paradox.io.files import read_table
from paradox.io.tables import with_numbers
from paradox.names import pairs_label


def table(name: str) -> pd.DataFrame:
    """Read one: `digits` is of McCoy et al., `tre` of Andreas, and the rest of Dankers et al.

    `seeds` and `epochs` are the results of each run, from the authors' repository. A synonym's templates are
    averaged, and an idiom's row in `seeds` is of the last epoch that was scored for that run.
    """
    return with_numbers(read_table(Path(__file__).with_name(f"{name}.tsv")))


def rates(test: str) -> pd.DataFrame:
    """Return `test condition data size value`. For idioms, it is the last epoch that the authors scored."""
    if test == "idioms":
        last = table("literal").groupby(["size", "data"], sort=False).tail(1)
        return last.drop(columns="epoch").assign(test=test, condition="literal")
    return table("consistency").query("test == @test")


def size_labels() -> dict[str, str]:
    """Name each of the paper's training sizes by its pairs, as "1.1M" for `small`."""
    return table("models").set_index("size")["pairs"].map(pairs_label).to_dict()
