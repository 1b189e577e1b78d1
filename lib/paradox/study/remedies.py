"""What helps, from the records. These measures and bars were committed before the records were made.

Inconsistency on natural data is the mean over S1′, S3 and whole-sentence substitutivity, on the paper's
suite. A remedy works if it takes away a third of that, for under half a point of BLEU on FLORES.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from paradox.scoring import rates
from paradox.scoring.statistics import Estimate, mean, student
from paradox.study import results
from paradox.study.verdict import Part

PLAIN, MOST_LOCAL = "plain", "four words at a time"
NATURAL = ["s1_prime", "s3", "sentence"]
AIM, BLEU_BUDGET = 1 / 3, 0.5


def clusters() -> pd.DataFrame:
    """Return each remedy's (columns) rate for each condition and its template or word (rows)."""
    values = rates.by_cluster(results.recorded("remedies-counts").assign(data="natural"), ["system"])
    return values.pivot_table("value", ["condition", "cluster"], "system", sort=False)


def natural(values: pd.Series, of_seeds: Sequence[tuple[float, int]] = ()) -> Estimate:
    """Average a column of `clusters`, or a difference of two, over the `NATURAL` conditions.

    `of_seeds` are further variances for the interval, each with its degrees of freedom.
    """
    conjoined = mean((values["s1_prime"] + values["s3"]) / 2)  # which share their templates
    synonyms = mean(values["sentence"])
    value = 2 / 3 * conjoined.value + 1 / 3 * synonyms.value
    parts = [
        ((2 / 3 * conjoined.sampling) ** 2, len(values["s3"]) - 1),
        ((1 / 3 * synonyms.sampling) ** 2, len(values["sentence"]) - 1),
    ]
    return Estimate(value, *student(value, [*parts, *of_seeds]))


def removed(remedy: str) -> Estimate:
    """Estimate the share of the plain model's inconsistency that a remedy takes away."""
    table = clusters()
    gain, inconsistency = natural(table[remedy] - table[PLAIN]), 1 - natural(table[PLAIN]).value
    return Estimate(*(np.array([gain.value, gain.low, gain.high]) / inconsistency))


def change(remedy: str, condition: str) -> Estimate:
    """Estimate how far a remedy moves one rate, paired by template or word."""
    rows = clusters().loc[condition]
    return mean(rows[remedy] - rows[PLAIN])


def reaches_the_aim(share_removed: Estimate, bleu_change: Estimate) -> list[Part]:
    """Put a remedy's two measures against their bars."""
    return [
        Part("share of inconsistency removed", share_removed, AIM),
        Part("change in BLEU", bleu_change, -BLEU_BUDGET),
    ]


def claims() -> dict[str, list[Part]]:
    """Measure the parts of each claim: one a remedy, and then the paradox's prediction."""
    found = {}
    for row in results.recorded("remedies-quality").itertuples():
        if row.system not in (PLAIN, MOST_LOCAL):
            found[row.system] = reaches_the_aim(removed(row.system), Estimate(row.change, row.low, row.high))
    table = clusters()
    literal = table.loc["literal"].dropna()
    found["paradox"] = [
        Part("four words at a time: rise in consistency", natural(table[MOST_LOCAL] - table[PLAIN])),
        Part("rise in the literal rate", mean(literal[MOST_LOCAL] - literal[PLAIN])),
    ]
    return found
