"""Means, contrasts, correlations and slopes, each with a 95% interval."""

import dataclasses
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtrit

SHARE, DIFFERENCE = (0, 1), (-1, 1)  # the range of a share, and that of one share minus another
NO_VARIANCE = 1e-15  # what rounding leaves of zero


@dataclasses.dataclass(frozen=True)
class Estimate:
    """A number, and how sure it is."""

    value: float
    low: float  # of the 95% interval
    high: float
    sampling: float = np.nan  # the standard error from the choice of items
    seeds: float = np.nan  # the standard error from the choice of seeds

    def __post_init__(self) -> None:
        if self.high - self.low < NO_VARIANCE**0.5:  # a sample that all agrees is no proof of certainty
            object.__setattr__(self, "low", np.nan)
            object.__setattr__(self, "high", np.nan)

    def within(self, lowest: float, highest: float) -> "Estimate":
        """Cut the interval to the range that the quantity can have."""
        low, high = np.clip([self.low, self.high], lowest, highest)
        return dataclasses.replace(self, low=float(low), high=float(high))


def critical_t(freedom: float) -> float:
    """Return how many standard errors a 95% interval reaches to each side, by Student's t."""
    return float(stdtrit(freedom, 0.975))


def student(value: float, parts: list[tuple[float, int]]) -> tuple[float, float]:
    """Return the interval from independent `parts`, each a variance and its degrees of freedom."""
    variance = sum(part for part, _ in parts)
    if not variance > 0:
        return np.nan, np.nan
    freedom = variance**2 / sum(part**2 / degrees for part, degrees in parts)  # Satterthwaite's
    margin = critical_t(freedom) * variance**0.5
    return value - margin, value + margin


def mean(values: Iterable[float]) -> Estimate:
    """Estimate the mean of independent values, such as one per seed, or a paired difference per template."""
    sample = pd.Series(list(values), dtype=float).dropna()
    low, high = student(sample.mean(), [(sample.sem() ** 2, len(sample) - 1)])
    return Estimate(sample.mean(), low, high, sample.sem())


def over_seeds(values: pd.DataFrame, limits: tuple[int, int] = SHARE) -> dict[str, float]:
    """Pool one rate over the runs of a group. `values` has the columns `seed cluster value`.

    `value` is the mean over the `seeds`, and `least most` their range. `low high` is the 95% interval that
    comes from the choice of items alone, within the `limits` of the rate.
    """
    clusters, seeds = (values.groupby(each)["value"].mean() for each in ("cluster", "seed"))
    found = mean(clusters).within(*limits)
    spread = {"least": seeds.min(), "most": seeds.max(), "seeds": len(seeds)}
    return {"value": found.value, "low": found.low, "high": found.high, **spread}


def contrast(values: pd.DataFrame, weights: Mapping[str, float]) -> Estimate:
    """Estimate a weighted sum of some groups' means. `values` has the columns `group seed cluster value`.

    Groups are paired by cluster (a template or a word), and their seeds are independent. The interval covers
    the choice of both, so with one seed in a group, or one cluster, there is none.
    """
    values = values[values["group"].isin(list(weights))].dropna(subset="value")
    wide = values.groupby(["cluster", "group"])["value"].mean().unstack().reindex(columns=list(weights))
    by_cluster = (wide.dropna() * pd.Series(weights)).sum(axis=1)
    if by_cluster.empty:
        return Estimate(np.nan, np.nan, np.nan)
    by_seed = values[values["cluster"].isin(by_cluster.index)].groupby(["group", "seed"])["value"].mean()
    variances = [(by_cluster.sem() ** 2, len(by_cluster) - 1)]
    for group, weight in weights.items():
        variances.append(((weight * by_seed[group].sem()) ** 2, len(by_seed[group]) - 1))
    value = float(by_cluster.mean())
    error_of_seeds = sum(variance for variance, _ in variances[1:]) ** 0.5
    return Estimate(value, *student(value, variances), by_cluster.sem(), error_of_seeds)


def correlation(
    x: pd.Series, y: pd.Series, clusters: pd.Series | None = None, ranks: bool = False
) -> Estimate:
    """Estimate Pearson's correlation or, on `ranks`, Spearman's. Rows in one of the `clusters` are dependent.

    The interval is Student's, on Fisher's z. Its standard error is a jackknife's over the clusters, and at
    least what independent normal points would give. A bootstrap's intervals are too narrow for few points.
    """
    from scipy.stats import rankdata  # takes half a second to import

    points = np.column_stack([x, y]).astype(float)  # (rows, 2)
    labels = np.arange(len(x)) if clusters is None else np.asarray(clusters)
    if (count := len(np.unique(labels))) < 5:
        return Estimate(np.nan, np.nan, np.nan)

    def coefficient(rows: np.ndarray) -> float:
        with np.errstate(invalid="ignore", divide="ignore"):
            return float(np.corrcoef(rankdata(rows.T, axis=1) if ranks else rows.T)[0, 1])

    def fisher_z(value: float) -> float:
        # The z of 1 is infinite. So we stop halfway between 1 and the next rank correlation below it.
        most = 1 - 6 / (len(points) ** 3 - len(points))
        return float(np.arctanh(np.clip(value, -most, most)))

    value = coefficient(points)
    without_each = [fisher_z(coefficient(points[labels != label])) for label in np.unique(labels)]
    variance = max((count - 1) * float(np.nanvar(without_each)), 1 / (len(points) - 3))
    low, high = np.tanh(student(fisher_z(value), [(variance, count - 1)]))
    return Estimate(value, min(low, value), max(high, value))


def slope(y: np.ndarray, x: np.ndarray, controls: np.ndarray, clusters: np.ndarray) -> Estimate:
    """Estimate how much y rises with a standard deviation of x, once `controls` are taken out of both.

    `controls` is (rows, controls). The interval is a jackknife's over the clusters, the safest with few.
    """
    points, controls = np.column_stack([y, x]).astype(float), controls.astype(float)

    def fit(rows: np.ndarray) -> tuple[float, float]:
        explained = controls[rows] @ np.linalg.lstsq(controls[rows], points[rows], None)[0]
        rest_y, rest_x = (points[rows] - explained).T
        return (rest_y @ rest_x / (rest_x @ rest_x) if rest_x.std() > 1e-9 else np.nan), rest_x.std()

    coefficient, deviation = fit(np.ones(len(y), bool))
    without_each = np.array([fit(clusters != each)[0] for each in np.unique(clusters)]) * deviation
    value, freedom = coefficient * deviation, len(without_each) - 1
    return Estimate(value, *student(value, [(freedom * without_each.var(), freedom)]))


def clustered_variance(values: np.ndarray, clusters: np.ndarray) -> tuple[float, int]:
    """Return the variance of the mean of `values` if only the clusters are independent, and their number."""
    residuals = np.bincount(pd.factorize(clusters)[0], values - values.mean()) / len(values)
    count = len(residuals)
    return (count / (count - 1) * float(residuals @ residuals) if count > 1 else np.nan), count


def interval(rates: np.ndarray, clusters: np.ndarray, items: int) -> tuple[float, float]:
    """Return the interval for the mean of cell `rates`, where cells with one cluster label are dependent.

    It is Wilson's interval with the number of independent items that would give the variance seen
    between clusters, and with Student's t because clusters are few (after Korn and Graubard 1998).
    """
    rate = float(rates.mean())
    variance, count = clustered_variance(rates, clusters)
    if count < 2:
        return np.nan, np.nan
    effective_items = min(items, rate * (1 - rate) / variance) if variance > NO_VARIANCE else items
    pull = critical_t(count - 1) ** 2 / effective_items  # towards a half
    centre = (rate + pull / 2) / (1 + pull)
    margin = (pull * rate * (1 - rate) + pull**2 / 4) ** 0.5 / (1 + pull)
    return (max(centre - margin, 0.0) if rate > 0 else 0.0), (min(centre + margin, 1.0) if rate < 1 else 1.0)
