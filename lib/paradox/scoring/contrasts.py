"""Estimates over several trained models, whose interval holds both sampling error and the spread of seeds."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float  # of the 95% interval
    high: float
    sampling: float = np.nan  # the standard error from the choice of items
    seeds: float = np.nan  # the standard error from the choice of seeds


def student(value: float, parts: list[tuple[float, int]]) -> tuple[float, float]:
    """The interval from independent `parts`, each a variance and its degrees of freedom (Satterthwaite)."""
    variance = sum(part for part, _ in parts)
    if not variance > 0:
        return (value, value) if variance == 0 else (np.nan, np.nan)
    freedom = variance**2 / sum(part**2 / degrees for part, degrees in parts)
    margin = float(stdtrit(freedom, 0.975)) * variance**0.5
    return value - margin, value + margin


def contrast(values: pd.DataFrame, weights: Mapping[str, float]) -> Estimate:
    """The weighted sum of some groups' means. `values` has the columns `group seed cluster value`.

    Groups are paired by cluster (a template or a word), and their seeds are independent. With one seed in a
    group, or one cluster, there is no interval.
    """
    values = values[values["group"].isin(list(weights))].dropna(subset="value")
    wide = values.groupby(["cluster", "group"])["value"].mean().unstack().reindex(columns=list(weights))
    by_cluster = (wide.dropna() * pd.Series(weights)).sum(axis=1)
    if by_cluster.empty:
        return Estimate(np.nan, np.nan, np.nan)
    by_seed = values[values["cluster"].isin(by_cluster.index)].groupby(["group", "seed"])["value"].mean()
    sampling = (by_cluster.sem() ** 2, len(by_cluster) - 1)
    seeds = [
        ((weight * by_seed[group].sem()) ** 2, len(by_seed[group]) - 1) for group, weight in weights.items()
    ]
    value = float(by_cluster.mean())
    spread = sum(variance for variance, _ in seeds) ** 0.5
    return Estimate(value, *student(value, [sampling, *seeds]), sampling[0] ** 0.5, spread)
