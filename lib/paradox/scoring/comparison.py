"""Paired differences between systems, and the permutation test of whether they differ."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from paradox.scoring import rates
from paradox.scoring.rules import TESTS
from paradox.scoring.statistics import NO_VARIANCE, clustered_variance, critical_t

RATE = ["test", "condition", "data"]
_NUMBERS = ["value_a", "value_b", "difference", "low", "high", "p", "p_corrected"]
COLUMNS = ["system_a", "system_b", *RATE, *_NUMBERS, "n", "warning"]

SIGNIFICANT = 0.05
EXACT_UP_TO, PERMUTED_UP_TO = 15, 200  # clusters that differ. For more, Student's t is as good
_ROUNDING = 1e-5


def compare(
    items: pd.DataFrame, summary: pd.DataFrame, pairs: Sequence[tuple[str, str]] = ()
) -> pd.DataFrame:
    """Return `COLUMNS`, a row for each rate and each of the `pairs` of systems, which are all by default.

    `difference` is `value_a` minus `value_b`.
    """
    summary = summary.set_index(rates.RATE)
    pairs = pairs or list(itertools.combinations(items["system"].unique(), 2))
    rows = []
    for rate, part in rates.with_known(items).groupby(RATE, sort=False):
        test = TESTS[rate[0]]
        wide = part.pivot(index=["template", "word", "line"], columns="system", values="verdict")
        cells = wide.groupby(level=list(test.cell)).ngroup().to_numpy()
        clusters = wide.groupby(level=test.cluster).ngroup().to_numpy()
        for pair in [(a, b) for a, b in pairs if a in wide and b in wide]:
            verdicts = wide[list(pair)].astype(float).to_numpy()  # (items, 2)
            rows.append(_row(pair, rate, summary, verdicts, cells, clusters))
    for (name, data), part in items.groupby(["test", "data"], sort=False):
        if TESTS[name].difference:
            rows += [_row_of_difference(pair, name, data, summary, part) for pair in pairs]
    table = pd.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(_NUMBERS, float))
    return table.assign(p_corrected=holm(table["p"]))


def _row_of_difference(
    pair: tuple[str, str], name: str, data: str, summary: pd.DataFrame, items: pd.DataFrame
) -> dict[str, Any]:
    """Compare two systems on a rate that is itself the difference of two conditions."""
    test = TESTS[name]
    assert test.difference
    wide = items.pivot(index=[test.cluster, "condition", "line"], columns="system", values="verdict")
    both = wide[list(pair)].astype(float).dropna()
    shares = both.groupby([test.cluster, "condition"]).mean().reset_index()
    of_systems = [shares.assign(value=shares[system]) for system in pair]
    differences = [rates.difference(each, [test.cluster], test.difference) for each in of_systems]
    values = np.column_stack(differences)  # (clusters, 2)
    clusters = np.arange(len(values))
    row = _row(pair, (name, test.difference.name, data), summary, values, clusters, clusters)
    return row | {"n": len(both) if row["n"] else 0}


def _row(
    pair: tuple[str, str],
    rate: tuple[str, ...],
    summary: pd.DataFrame,
    verdicts: np.ndarray,
    cells: np.ndarray,
    clusters: np.ndarray,
) -> dict[str, Any]:
    """Compare two systems on one rate, unless it is withheld for either."""
    own = summary.loc[[(name, *rate) for name in pair]]
    scored = ~np.isnan(verdicts).any(axis=1) & own["value"].notna().all()
    warnings = [f"{name}: {text}" for name, text in zip(pair, own["warning"], strict=True) if text]
    row: dict[str, Any] = dict(zip(COLUMNS, (*pair, *rate), strict=False))
    if scored.any():
        lowest, highest = TESTS[rate[0]].limits(rate[1])
        row |= paired(verdicts[scored], cells[scored], clusters[scored], highest - lowest)
    return row | {"n": int(scored.sum()), "warning": "; ".join(warnings)}


def sign_flip_p(differences: np.ndarray) -> float:
    """Return how often the sum of paired `differences` is as far from 0, if each could have had either sign.

    This is SciPy's paired `permutation_test`, which is too slow for a table of thousands of comparisons.
    """
    differences = np.sort(differences[np.abs(differences) > 1e-12])  # so that their order does not matter
    count = len(differences)
    if not count:
        return 1.0
    if count > PERMUTED_UP_TO:
        t = differences.sum() / np.sqrt(differences @ differences)
        return float(2 * stdtr(count - 1, -abs(t)))
    sizes = np.sort(np.abs(differences)).astype(np.float32)
    sums = np.abs(_signs()[: 2 ** min(count, EXACT_UP_TO), :count] @ sizes)  # (patterns of signs,)
    as_far = int((sums >= abs(differences.sum()) - _ROUNDING * sizes.sum()).sum())
    return as_far / len(sums) if count <= EXACT_UP_TO else (as_far + 1) / (len(sums) + 1)


@functools.cache
def _signs() -> np.ndarray:
    """Return (patterns, clusters) of ±1. The first columns have every pattern; the rest are random."""
    patterns = np.arange(2**EXACT_UP_TO)[:, None]
    every = (patterns >> np.arange(EXACT_UP_TO)) & 1
    shape = len(patterns), PERMUTED_UP_TO - EXACT_UP_TO
    random = np.random.default_rng(1).integers(2, size=shape, dtype=np.int8)
    return np.asfortranarray(1 - 2 * np.hstack([every.astype(np.int8), random]), np.float32)


def smallest_p(clusters: int) -> float:
    """Return the p-value of a loss in every one of so many clusters."""
    return sign_flip_p(np.ones(clusters))


def paired(
    values: np.ndarray, cells: np.ndarray, clusters: np.ndarray, widest: float = 1
) -> dict[str, float]:
    """Compare `values` (items, 2) by the differences in their cells' means, clustered as a rate is.

    Returns `value_a value_b difference` and, with two clusters or more, `low high p`. No difference can be
    further from 0 than `widest`.
    """
    _, first, cell = np.unique(cells, return_index=True, return_inverse=True)
    a, b = (np.bincount(cell, column) / np.bincount(cell) for column in values.T)  # (cells,) each
    difference = float(np.mean(a - b))
    found = {"value_a": a.mean(), "value_b": b.mean(), "difference": difference}
    variance, count = clustered_variance(a - b, clusters[first])
    if count < 2:
        return found
    p = sign_flip_p(np.bincount(pd.factorize(clusters[first])[0], a - b))
    # Clusters that all differ alike are no proof of certainty, so the rule of three stands in.
    margin = critical_t(count - 1) * variance**0.5 if variance > NO_VARIANCE else 3 / len(values)
    low, high = max(difference - margin, -widest), min(difference + margin, widest)
    if p >= SIGNIFICANT:  # Student's interval is too narrow when few clusters differ
        low, high = min(low, 0), max(high, 0)
    return found | {"low": low, "high": high, "p": p}


def holm(p: pd.Series) -> pd.Series:
    """Correct each p-value for all the tests in `p`, by Holm's method."""
    ranked = p.dropna().sort_values()
    return (ranked * np.arange(len(ranked), 0, -1)).cummax().clip(upper=1).reindex(p.index)
