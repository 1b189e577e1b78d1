"""Whether two systems differ: a permutation test over clusters, which keeps its level on few."""

import functools

import numpy as np
import pandas as pd
from scipy.special import stdtr

from paradox.scoring.statistics import NO_VARIANCE, clustered_variance, critical_t

SIGNIFICANT = 0.05
EXACT_UP_TO, PERMUTED_UP_TO = 15, 200  # clusters that differ. For more, Student's t is as good
_ROUNDING = 1e-5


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
    random = np.random.default_rng(1).integers(
        2, size=(len(patterns), PERMUTED_UP_TO - EXACT_UP_TO), dtype=np.int8
    )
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
    if p >= SIGNIFICANT:  # Student's interval is too bold with few differences
        low, high = min(low, 0), max(high, 0)
    return found | {"low": low, "high": high, "p": p}


def holm(p: pd.Series) -> pd.Series:
    """Correct each p-value for all the tests in `p`, by Holm's method."""
    ranked = p.dropna().sort_values()
    return (ranked * np.arange(len(ranked), 0, -1)).cummax().clip(upper=1).reindex(p.index)
