"""Does training on joined sentences make a model steadier? This measure was committed before the runs.

desk-medium trains on, with and without joined pairs, for as many updates and with three seeds each. The
tests and the bars are those of `remedies`. Intervals also cover the seeds.
"""

import pandas as pd

from paradox.scoring import rates
from paradox.scoring.statistics import Estimate, contrast, student
from paradox.study import remedies, results
from paradox.study.series import RUN
from paradox.study.verdict import Part

CONTROL, JOINED = "control", "joined pairs"


def clusters() -> pd.DataFrame:
    """Return each run's rate for each template or word: `group seed condition cluster value`."""
    return rates.by_cluster(results.recorded("joined-counts").assign(data="natural"), RUN)


def _of_seeds(by_run: pd.Series) -> list[tuple[float, int]]:
    """Return the variance of each group's mean over its seeds, with its degrees of freedom."""
    return [(seeds.sem() ** 2, len(seeds) - 1) for _, seeds in by_run.groupby("group")]


def removed() -> Estimate:
    """Estimate the share of the control's inconsistency that joined pairs take away."""
    runs = clusters().pivot_table("value", ["condition", "cluster"], RUN)
    by_run = runs.apply(lambda values: remedies.natural(values).value)
    gain = remedies.natural(runs[JOINED].mean(axis=1) - runs[CONTROL].mean(axis=1), _of_seeds(by_run))
    inconsistency = 1 - by_run[CONTROL].mean()
    return Estimate(gain.value / inconsistency, gain.low / inconsistency, gain.high / inconsistency)


def change(condition: str) -> Estimate:
    """Estimate how far joined pairs move one rate from the control's, paired by template or word."""
    rows = clusters()
    return contrast(rows[rows["condition"] == condition], {JOINED: 1, CONTROL: -1})


def bleu_change() -> Estimate:
    """Estimate how far joined pairs move BLEU on FLORES."""
    by_run = results.recorded("joined-quality").set_index(RUN)["bleu"]
    signed = results.signature("joined-quality")
    value = by_run[JOINED].mean() - by_run[CONTROL].mean()
    of_sentences = (signed["sampling_error"] ** 2, signed["sentences"] - 1)
    return Estimate(value, *student(value, [of_sentences, *_of_seeds(by_run)]))


def claims() -> dict[str, list[Part]]:
    """Measure the parts of the one claim: that this remedy reaches the aim."""
    return {JOINED: remedies.reaches_the_aim(removed(), bleu_change())}
