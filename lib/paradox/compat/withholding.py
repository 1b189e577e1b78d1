"""Reads the records `withholding-*`, of the released experiment that `study.doses` has replaced.

Each size has two runs, in the groups "SIZE a" and "SIZE b", and each lacks the sentences of one half of the
idioms. So every idiom is seen by one run and withheld from the other, and serves as its own control.
"""

import pandas as pd

from paradox.scoring.statistics import Estimate, mean
from paradox.study.series import CONTEXTS, Series


def by_exposure(clusters: pd.DataFrame, halves: pd.DataFrame) -> pd.DataFrame:
    """The rows of the paper's three contexts, with their `size`, and `exposure`: seen or withheld.

    `halves` has each idiom as its `word`, and the `half` whose run lacks it.
    """
    rows = clusters[clusters["data"].isin(CONTEXTS)]
    size, half = (rows["group"].str.split().str[place] for place in (0, 1))
    lacking = rows["cluster"].map(halves.set_index("word")["half"]) == half
    return rows.assign(size=size, exposure=lacking.map({True: "withheld", False: "seen"}))


def rates(runs: Series, halves: pd.DataFrame) -> pd.DataFrame:
    """The last models' literal rate: a row for each `size` and `word`, with `seen withheld known`.

    An idiom is `known` if both runs pass its control.
    """
    rows = by_exposure(runs.clusters, halves).rename(columns={"cluster": "word"})
    table = rows.pivot_table("value", ["size", "word"], "exposure", sort=False).reset_index()
    passed = {size: runs.known(f"{size} a", f"{size} b") for size in table["size"].unique()}
    known = [word in passed[size] for size, word in table[["size", "word"]].to_numpy()]
    return table.assign(known=known).rename_axis(columns=None)


def effect(table: pd.DataFrame) -> Estimate:
    """How much more literal the idioms of `rates` are when withheld, with the interval from their choice."""
    return mean(table["withheld"] - table["seen"])


def curves(runs: Series, halves: pd.DataFrame) -> pd.DataFrame:
    """`size exposure step value`, at the steps that both runs reached, so that each point has all idioms."""
    rows = by_exposure(runs.curve_clusters, halves)
    rows = rows[rows.groupby(["size", "step"])["group"].transform("nunique") == 2]
    idioms = rows.groupby(["size", "exposure", "step", "cluster"], sort=False)["value"].mean()
    return idioms.groupby(["size", "exposure", "step"], sort=False).mean().reset_index()
