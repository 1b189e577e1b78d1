"""The rule by which a claim holds, fails or stays undecided, and the claims of Dankers, Bruni and Hupkes.

The thresholds were committed before any run of the study was recorded, but after the results of `desk-full`.
Two choices came after the study's results: to leave out a size that fails the controls, and to judge the
claims about size on the smallest against the largest. `study.confirmation` tests them on other items.
"""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from paradox import InputError
from paradox.findings.series import CONTEXTS, RUN, Series
from paradox.scoring import rates
from paradox.scoring.statistics import DIFFERENCE, SHARE, Estimate, contrast

NOTICEABLE = 0.05  # the threshold for a difference that cannot be negative
ALMOST_ALL = 0.9
CONTROLS_TO_PASS = 0.5  # the share of the literal-use sentences
_CONSISTENCY = {"systematicity": ("np", "vp", "s1_prime", "s3"), "substitutivity": ("sentence", "synonym")}


@dataclass(frozen=True)
class Part:
    """One quantity that a claim puts above its `threshold`."""

    what: str
    estimate: Estimate
    threshold: float = 0.0
    doubt: str = ""  # why the models cannot decide it

    @property
    def verdict(self) -> str:
        """`holds` if the interval is above the threshold, `fails` if it is below, and else `undecided`."""
        if self.estimate.low > self.threshold and not self.doubt:
            return "holds"
        if self.estimate.high < self.threshold and not self.doubt:
            return "fails"
        return "undecided"


def verdict(parts: Sequence[Part]) -> str:
    """Judge a claim: it fails with any of its parts, and holds with all."""
    found = {part.verdict for part in parts}
    if "fails" in found:
        return "fails"
    return "holds" if found == {"holds"} else "undecided"


@functools.lru_cache(8)  # it is called for every part of every claim
def failing(series: Series) -> list[str]:
    """Return the groups with a model that fails the controls, or that hardly translates."""
    if series.controls.empty:
        return []
    passed = series.controls.groupby(RUN)["known"].mean()
    untranslated = rates.untranslated_share(series.final.groupby(RUN)[rates.COUNTS].sum())
    runs = [*passed.index[passed < CONTROLS_TO_PASS], *untranslated.index[untranslated > rates.WARN_ABOVE]]
    return [group for group in series.groups if group in dict(runs)]


def judged_groups(series: Series) -> list[str]:
    """Return the groups that can decide a claim: those with several seeds that pass the controls.

    Where no group qualifies all are kept, to show which way they lean.
    """
    if series.sizes is None:
        raise InputError(
            f"The claims need the order of the groups {', '.join(series.groups)} by training size. "
            "Give the runs table a column pairs, with another number for each group, or names such as 44k."
        )
    seeds = series.final.groupby("group")["seed"].nunique()
    repeated = [group for group in series.groups if seeds[group] > 1] or series.groups
    failed = failing(series)
    return [group for group in repeated if group not in failed] or repeated


def _part(
    series: Series,
    what: str,
    values: pd.Series,
    weights: Mapping[str, float],
    threshold: float = 0.0,
    limits: tuple[int, int] = DIFFERENCE,
) -> Part:
    """Estimate a weighted sum of some groups' `values`, which are indexed by `group seed cluster`."""
    doubts = [f"{series.label(group)} fails the controls" for group in failing(series) if group in weights]
    sizes = " minus ".join(f"at {series.label(group)}" for group in weights)
    estimate = contrast(values.rename("value").reset_index(), weights).within(*limits)
    return Part(f"{what}, {sizes}", estimate, threshold, ", ".join(doubts))


def about_size(series: Series) -> dict[str, list[Part]]:
    """Measure the claims that set the smallest size that can decide them against the largest."""
    groups = judged_groups(series)
    if len(groups) < 2:
        return {"data": [], "literal": []}
    least, most = groups[0], groups[-1]
    literal = series.where(series.known(least, most)).mean(["literal"])
    falls = _part(series, "literal rate", literal, {least: 1, most: -1})
    if series.is_ours:  # the paper's larger training sets also have more of each idiom
        falls = replace(falls, doubt="not a test of the claim, since we cap the idioms at every size")
    return {
        "data": [
            _part(series, f"consistency in {test}", series.mean(conditions), {most: 1, least: -1})
            for test, conditions in _CONSISTENCY.items()
        ],
        "literal": [falls],
    }


def claims(series: Series, labels: pd.DataFrame | None = None) -> dict[str, list[Part]]:
    """Measure the parts of each claim. One about a single size is judged on the largest that can decide it.

    `labels` has one row per labelled systematicity pair: `group seed cluster target_error rephrasing`.
    """
    groups, mean, by_size = judged_groups(series), series.mean, about_size(series)
    largest = groups[-1]
    known = series.where(series.known(largest))

    def within(
        what: str, values: pd.Series, threshold: float = 0.0, limits: tuple[int, int] = DIFFERENCE
    ) -> Part:
        return _part(series, what, values, {largest: 1}, threshold, limits)

    def synthetic_minus_natural(*conditions: str) -> pd.Series:
        return mean(conditions, ["synthetic"]) - mean(conditions, ["natural"])

    def literal(*data: str) -> pd.Series:
        return known.mean(["literal"], data)

    rise, fall = _rise_and_fall(known, largest)
    synonym_gap = mean(["synonym"]) - mean(["sentence"])
    literal_gap = literal(*CONTEXTS[:2]) - literal("natural")
    shift = []
    if labels is not None and len(read := [group for group in groups if group in set(labels["group"])]) > 1:
        shares, least, most = labels.set_index([*RUN, "cluster"]), read[0], read[-1]
        shift.append(_part(series, "share of errors", shares["target_error"], {least: 1, most: -1}))
        shift.append(_part(series, "share of rephrasings", shares["rephrasing"], {most: 1, least: -1}))
    return {
        "distant": [within("inconsistency under S1′", 1 - mean(["s1_prime"]), NOTICEABLE, SHARE)],
        "s3": [within("consistency under S1′ minus that under S3", mean(["s1_prime"]) - mean(["s3"]))],
        "data": by_size["data"],
        "synthetic": [
            within("synthetic minus natural, for clauses", synthetic_minus_natural("s1_prime", "s3")),
            within("synthetic minus natural, for synonyms", synthetic_minus_natural("sentence", "synonym")),
        ],
        "synonym": [within("the synonym's consistency minus its sentence's", synonym_gap, NOTICEABLE)],
        "phases": [within("rise of the literal rate to its peak", rise), within("fall from that peak", fall)],
        "literal": by_size["literal"],
        "natural": [within("literal rate in templates minus in natural sentences", literal_gap)],
        "unsupportive": [within("literal rate", literal("unsupportive"), ALMOST_ALL, SHARE)],
        "rephrasing": shift,
    }


def phases(series: Series, group: str) -> dict[str, float]:
    """Return the step at which each phase starts: none without a clear rise, and no third without a fall.

    The second starts where the mean curve has come half way to its peak, and the third at the peak.
    """
    rise, fall = (contrast(values.reset_index(), {group: 1}) for values in _rise_and_fall(series, group))
    if not rise.low > 0:
        return {}
    curves = series.curve().query("group == @group and data in @CONTEXTS")
    mean = curves.groupby(["step", "seed"])["value"].mean().unstack().dropna().mean(axis=1)
    starts = {"1": mean.index[0], "2": mean.index[mean >= (mean.iloc[0] + mean.max()) / 2][0]}
    return starts | ({"3": mean.idxmax()} if fall.low > 0 else {})


def peak_step(curves: pd.DataFrame, seed: int) -> int:
    """Return the step that counts as a run's peak. `curves` has a row per step and a column per seed.

    A curve's own highest point lies above its end even by chance, so we take the step at which the mean of
    the other seeds is highest. Only a run that shares no step with another uses its own curve.
    """
    own = curves[seed].dropna()
    others = curves.drop(columns=seed).loc[own.index].mean(axis=1).dropna()
    return int(others.idxmax() if len(others) else own.idxmax())


def _rise_and_fall(series: Series, group: str) -> tuple[pd.Series, pd.Series]:
    """Return the literal rate's rise to its peak, and its fall from there, for each run and idiom."""
    rows = series.curve_clusters
    rows = rows[(rows["group"] == group) & rows["data"].isin(CONTEXTS)]
    values = rows.groupby(["seed", "step", "cluster"])["value"].mean()
    curves = values.groupby(["seed", "step"]).mean().unstack("seed")
    found = []
    for seed in curves:
        steps = curves[seed].dropna().index
        first, peak, last = (values[seed][step] for step in (steps[0], peak_step(curves, seed), steps[-1]))
        for idiom, top in peak.items():
            found.append((group, seed, idiom, top - first.get(idiom, np.nan), top - last.get(idiom, np.nan)))
    table = pd.DataFrame(found, columns=[*RUN, "cluster", "rise", "fall"]).set_index([*RUN, "cluster"])
    return table["rise"].astype(float).rename("value"), table["fall"].astype(float).rename("value")
