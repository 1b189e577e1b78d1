"""Is an idiom less literal the more often a model has seen it? This measure was committed before the runs.

Four runs differ in how often they see each idiom, and each idiom gets each dose, so it is its own control.
Exposure is the cause if the largest dose lowers the literal rate, with the whole interval below zero.
That counts every idiom that got the dose in full. The same effect over the `passing` ones stands beside it.
"""

import pandas as pd

from paradox.scoring.statistics import Estimate, mean
from paradox.study.series import CONTEXTS

DOSES = (0, 12, 50, 200)  # figurative sightings in the training text


def in_full(idioms: pd.DataFrame) -> pd.DataFrame:
    """Keep the rows of `idioms` for which the sources had as many pairs as the dose asks."""
    return idioms[idioms["sightings"] == idioms["dose"]]


def by_dose(clusters: pd.DataFrame, idioms: pd.DataFrame, by: tuple[str, ...] = ()) -> pd.DataFrame:
    """Average the paper's three contexts: `word dose value` and `by`, where the idiom got its dose in full.

    `clusters` is a `Series`' table of that name, or its `curve_clusters`. `idioms` has a row for each run
    and idiom: `seed word dose sightings`.
    """
    rows = clusters[clusters["data"].isin(CONTEXTS)].rename(columns={"cluster": "word"})
    rows = rows.merge(in_full(idioms), on=["seed", "word"])
    return rows.groupby(["word", "dose", *by], as_index=False)["value"].mean()


def passing(idioms: pd.DataFrame, controls: pd.DataFrame) -> pd.DataFrame:
    """Keep the rows of `idioms` whose run passes that idiom's control. `controls` has `seed word known`."""
    passed = controls.loc[controls["known"] == 1, ["seed", "word"]]
    return idioms.merge(passed, on=["seed", "word"])


def by_step(curve_clusters: pd.DataFrame, idioms: pd.DataFrame) -> pd.DataFrame:
    """Return `word dose step value`. So that they compare, each dose and step has the same idioms.

    Those are the idioms that got every dose in full, and the steps at which every run was tested.
    """
    runs_at_step = curve_clusters.groupby("step")["seed"].transform("nunique")
    rates = by_dose(curve_clusters[runs_at_step == idioms["seed"].nunique()], idioms, by=("step",))
    return rates[rates.groupby("word")["dose"].transform("nunique") == len(DOSES)]


def over_training(rates: pd.DataFrame) -> pd.DataFrame:
    """Average the `rates` of `by_step` over the idioms: `dose step value`."""
    return rates.groupby(["dose", "step"], as_index=False)["value"].mean()


def paired(table: pd.DataFrame, dose: int, values: str = "value") -> pd.DataFrame:
    """Set `values` at dose 0 beside those at `dose`, with a row for each idiom that has both."""
    return table.pivot(index="word", columns="dose", values=values).reindex(columns=[0, dose]).dropna()


def effect(rates: pd.DataFrame, dose: int) -> Estimate:
    """Estimate how far `dose` moves the literal rate from that without sightings, paired by idiom."""
    both = paired(rates, dose)
    return mean(both[dose] - both[0])
