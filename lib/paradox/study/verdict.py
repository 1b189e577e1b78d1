"""The rule by which a claim holds, fails or stays undecided, and the claims of Dankers, Bruni and Hupkes.

The rule and the bars were fixed before any result of the study was seen.
"""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from paradox.scoring import rates
from paradox.scoring.contrasts import Estimate, contrast
from paradox.study.series import CONTEXTS, RUN, Series

NOTICEABLE = 0.05  # the bar for a difference that cannot be negative
ALMOST_ALL = 0.9
CONTROLS_TO_PASS = 0.5  # the share of the literal-use sentences


@dataclass(frozen=True)
class Part:
    """One quantity that a claim puts above its `bar`."""

    what: str
    estimate: Estimate
    bar: float = 0.0
    doubt: str = ""  # why the models cannot decide it

    @property
    def verdict(self) -> str:
        if self.doubt:
            return "undecided"
        return (
            "holds"
            if self.estimate.low > self.bar
            else "fails"
            if self.estimate.high < self.bar
            else "undecided"
        )


def verdict(parts: Sequence[Part]) -> str:
    """A claim fails with any of its parts, and holds with all."""
    found = {part.verdict for part in parts}
    return "fails" if "fails" in found else "holds" if found == {"holds"} else "undecided"


def failing(series: Series) -> list[str]:
    """The groups with a model that fails the controls, or that hardly translates."""
    passed = series.controls.groupby(RUN)["known"].mean()
    groups = {group for group, _ in passed.index[passed < CONTROLS_TO_PASS]}
    totals = series.final.groupby(RUN)[rates.COUNTS].sum()
    useless = totals[["empty", "copied", "constant"]].sum(axis=1) / (totals["n"] + totals["excluded"])
    groups |= {group for group, _ in useless.index[useless > rates.WARN_ABOVE]}
    return [group for group in series.groups if group in groups]


def claims(series: Series, labels: pd.DataFrame | None = None) -> dict[str, list[Part]]:
    """`labels` has a row a labelled systematicity pair: `group seed cluster target_error rephrasing`."""
    largest, failed, mean = series.groups[-1], failing(series), series.mean
    steps = list(itertools.pairwise(series.groups))

    def part(what: str, values: pd.DataFrame, weights: Mapping[str, float], bar: float = 0.0) -> Part:
        doubt = "".join(f"{group} fails the controls" for group in [g for g in weights if g in failed][:1])
        return Part(what, contrast(values, weights), bar, doubt)

    def within(what: str, values: pd.DataFrame, bar: float = 0.0) -> Part:
        return part(f"{what}, {largest}", values, {largest: 1}, bar)

    def literal(*groups: str, data: Sequence[str] = CONTEXTS) -> pd.Series:
        return series.where(series.known(*groups)).mean(["literal"], data)

    def gap(conditions: Sequence[str]) -> pd.DataFrame:
        return (mean(conditions, ["synthetic"]) - mean(conditions, ["natural"])).reset_index()

    tests = {"systematicity": ("np", "vp", "s1_prime", "s3"), "substitutivity": ("sentence", "synonym")}
    templated = literal(largest, data=CONTEXTS[:2])
    rise, fall = _phases(series.where(series.known(largest)), largest)
    shift = []
    if labels is not None and steps:
        smallest = series.groups[0]
        for label, more, less in (("target_error", smallest, largest), ("rephrasing", largest, smallest)):
            what = f"share of {label.replace('_', ' ')}, {more} less {less}"
            shift.append(part(what, labels.rename(columns={label: "value"}), {more: 1, less: -1}))
    return {
        "distant": [within("inconsistent after S1′", (1 - mean(["s1_prime"])).reset_index(), NOTICEABLE)],
        "s3": [within("S1′ less S3", (mean(["s1_prime"]) - mean(["s3"])).reset_index())],
        "data": [
            part(f"{test}, {more} less {less}", mean(conditions).reset_index(), {more: 1, less: -1})
            for test, conditions in tests.items()
            for less, more in steps
        ],
        "synthetic": [
            within("conjuncts, synthetic less natural", gap(["s1_prime", "s3"])),
            within("synonyms, synthetic less natural", gap(tests["substitutivity"])),
        ],
        "synonym": [
            within(
                "synonym less sentence", (mean(["synonym"]) - mean(["sentence"])).reset_index(), NOTICEABLE
            )
        ],
        "phases": [within("peak less first checkpoint", rise), within("peak less last checkpoint", fall)],
        "literal": [
            part(f"literal, {less} less {more}", literal(less, more).reset_index(), {less: 1, more: -1})
            for less, more in steps
        ],
        "natural": [
            within("templates less natural", (templated - literal(largest, data=["natural"])).reset_index())
        ],
        "unsupportive": [
            within("literal", literal(largest, data=["unsupportive"]).reset_index(), ALMOST_ALL)
        ],
        "rephrasing": shift,
    }


def phases(series: Series, group: str) -> dict[str, float]:
    """The step at which each phase starts. It is empty without a clear rise, and has no third without a fall.

    The second starts where the mean curve has come half way to its peak, and the third at the peak.
    """
    rise, fall = (contrast(values, {group: 1}) for values in _phases(series, group))
    if not rise.low > 0:
        return {}
    curves = series.curve().query("group == @group and data in @CONTEXTS")
    mean = curves.groupby(["step", "seed"])["value"].mean().unstack().dropna().mean(axis=1)
    starts = {"1": mean.index[0], "2": mean.index[mean >= (mean.iloc[0] + mean.max()) / 2][0]}
    return starts | ({"3": mean.idxmax()} if fall.low > 0 else {})


def _phases(series: Series, group: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rise to the peak, and the fall from it.

    A curve's own highest point lies above its end even by chance, so the other seeds choose each run's peak.
    """
    rows = series.curve_clusters
    rows = rows[(rows["group"] == group) & rows["data"].isin(CONTEXTS)]
    values = rows.groupby(["seed", "step", "cluster"])["value"].mean()
    curves = values.groupby(["seed", "step"]).mean().unstack("seed")
    found = []
    for seed in curves:
        own = curves[seed].dropna().index
        others = curves.drop(columns=seed).loc[own].mean(axis=1).dropna()
        peak = values[seed][others.idxmax() if len(others) else curves[seed].idxmax()]
        for phase, step in (("rise", own[0]), ("fall", own[-1])):
            found.append((peak - values[seed][step]).reset_index().assign(phase=phase, seed=seed))
    none = pd.DataFrame({"cluster": [], "value": np.array([]), "phase": [], "seed": []})
    table = (pd.concat(found) if found else none).assign(group=group)
    return table[table["phase"] == "rise"], table[table["phase"] == "fall"]
