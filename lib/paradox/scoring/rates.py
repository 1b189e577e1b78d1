"""Count the verdicts in each cell, and average those counts into rates with clustered intervals."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from paradox.scoring.base import Difference, Test, is_copy
from paradox.scoring.rules import TESTS
from paradox.scoring.statistics import interval, mean
from paradox.text.words import is_empty

RATE = ["system", "test", "condition", "data"]
CELL = [*RATE, "template", "word"]
COUNTS = ["hits", "n", "excluded", "empty", "copied", "constant"]
SUMMARY = [*RATE, "value", "low", "high", "n", "excluded", "warning"]
WARN_ABOVE = 0.2  # share of a rate's items
USELESS_FROM = 0.9  # share of a system's items that are empty, copied or constant
_FEWEST_ITEMS = 30  # with fewer, equal or unchanged translations can be chance
_FEWEST_ALIKE = 10  # the same, where most items of one rate have one translation
_WARNINGS = {
    "excluded": "were left out",
    "empty": "have an empty translation",
    "copied": "have the source as their translation",
    "constant": "have one and the same translation",
}


def with_known(judged: pd.DataFrame) -> pd.DataFrame:
    """Repeat a test's items under the name of its `control`. An item counts only if its control passed."""
    parts = [judged]
    for name in judged["test"].unique() if "known" in judged else ():
        if control := TESTS[name].control:
            own = judged[(judged["test"] == name) & (judged["condition"] == control.condition)]
            passed = own["known"].fillna(0).to_numpy(dtype=bool)
            parts.append(own.assign(condition=control.name, verdict=own["verdict"].where(passed)))
    return pd.concat(parts, ignore_index=True) if len(parts) > 1 else judged


def tally(judged: pd.DataFrame) -> pd.DataFrame:
    """Count one system's verdicts in each cell, as `CELL` and `COUNTS`. `hits` of `n` verdicts are 1."""
    sources, texts = judged["source"].tolist(), judged["translation"]
    others = judged["variant_translation"].where(judged["variant"] != "", texts)
    uses = Counter(dict(zip(sources, texts.tolist(), strict=True)).values())
    many = max(1, WARN_ABOVE * uses.total())
    is_common = texts.isin([text for text, count in uses.items() if count > many])
    empty = texts.map(is_empty) | others.map(is_empty)
    flags = with_known(
        judged.filter([*CELL, "verdict", "known"]).assign(
            empty=empty,
            copied=list(map(is_copy, sources, texts.tolist())),
            constant=~empty & is_common & (texts == others),
        )
    )
    verdicts = flags["verdict"]
    flags = flags.assign(hits=verdicts.fillna(0).astype(int), n=verdicts.notna(), excluded=verdicts.isna())
    return flags.groupby(CELL, sort=False, as_index=False)[COUNTS].sum()


def untranslated_share(totals: pd.DataFrame) -> pd.Series:
    """Return, for each row of `COUNTS`, the share of items that are empty, copied or constant."""
    return totals[["empty", "copied", "constant"]].sum(axis=1) / (totals["n"] + totals["excluded"])


def summarise(counts: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Average counts into `SUMMARY`, one row per rate. `by` splits each further, by `template` or `word`.

    A system that hardly translates would score well, so its rates are left empty.
    """
    keys = [*RATE, *by]
    totals = counts.groupby("system")[COUNTS].sum()
    has_enough = totals["n"] + totals["excluded"] >= _FEWEST_ITEMS
    useless = has_enough & (untranslated_share(totals) >= USELESS_FROM)
    rows = []
    for key, cells in counts.groupby(keys, sort=False):
        row = dict(zip(keys, key, strict=True)) | _rate(cells, TESTS[key[1]])
        items = row["n"] + row["excluded"]
        is_one_answer = items >= _FEWEST_ALIKE and cells["constant"].sum() > items / 2
        if useless[key[0]] or is_one_answer or cells["empty"].sum() > items / 2:
            warning = "; ".join(filter(None, ["no score, as the system hardly translates", row["warning"]]))
            row |= {"value": np.nan, "low": np.nan, "high": np.nan, "warning": warning}
        rows.append(row)
    summary = pd.DataFrame(rows, columns=[*keys, *SUMMARY[len(RATE) :]])
    if by:
        return summary
    parts = []
    for (system, name), own in summary.groupby(["system", "test"], sort=False):
        parts.append(own)
        if TESTS[name].difference:
            cells = counts[(counts["system"] == system) & (counts["test"] == name)]
            parts.append(_row_of_difference(own, cells, TESTS[name]))
    return pd.concat(parts, ignore_index=True) if parts else summary


def difference(shares: pd.DataFrame, keys: Sequence[str], of: Difference) -> pd.Series:
    """Subtract the `value` of one condition from another's, for the `keys` that have both."""
    wide = shares.set_index([*keys, "condition"])["value"].unstack().reindex(columns=[of.more, of.less])
    return (wide[of.more] - wide[of.less]).dropna().rename("value")


def _row_of_difference(summary: pd.DataFrame, counts: pd.DataFrame, test: Test) -> pd.DataFrame:
    """Return the row for a test's `difference`, from one system's rates and counts."""
    assert test.difference
    shares = counts.assign(value=counts["hits"] / counts["n"].where(counts["n"] > 0))
    values = difference(shares, [test.cluster], test.difference)
    found = mean(values if summary["value"].notna().all() else []).within(*test.limits(test.difference.name))
    paired = int(counts.loc[counts[test.cluster].isin(values.index), "n"].sum())
    return summary.head(1).assign(
        condition=test.difference.name,
        value=found.value,
        low=found.low,
        high=found.high,
        n=paired,
        excluded=int(counts[["n", "excluded"]].to_numpy().sum()) - paired,
        warning="; ".join(filter(None, summary["warning"].unique())),
    )


def by_cluster(counts: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Return `by` and `test condition data cluster value`: each rate, for each template or word."""
    keys, parts = [*by, "test", "condition", "data", "cluster"], []
    for name, own in counts.groupby("test", sort=False):
        test = TESTS[name]
        own = own.assign(cluster=own[test.cluster])
        cells = own.groupby([*keys, *test.cell], sort=False)[["hits", "n"]].sum()
        shares = (cells["hits"] / cells["n"].where(cells["n"] > 0)).rename("value").astype(float)
        parts.append(shares.groupby(keys, sort=False).mean().reset_index())
        if test.difference:
            values = difference(parts[-1], [*by, "test", "data", "cluster"], test.difference)
            parts.append(values.reset_index().assign(condition=test.difference.name))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=[*keys, "value"])


def _rate(cells: pd.DataFrame, test: Test) -> dict[str, Any]:
    """Average one rate's cells, and return its numbers and its warning."""
    totals = {name: cells[name].to_numpy().sum() for name in COUNTS}
    shares = {name: totals[name] / max(totals["n"] + totals["excluded"], 1) for name in _WARNINGS}
    warnings = [
        f"{shares[key]:.0%} of items {_WARNINGS[key]}" for key in _WARNINGS if shares[key] > WARN_ABOVE
    ]
    cells = cells.groupby(list(test.cell), sort=False)[["hits", "n"]].sum()
    cells = cells[cells["n"] > 0]
    value = low = high = np.nan
    if len(cells):
        rates = (cells["hits"] / cells["n"]).to_numpy()
        value = rates.mean()
        low, high = interval(rates, cells.index.get_level_values(test.cluster).to_numpy(), int(totals["n"]))
        if np.isnan(low):
            warnings.append("no interval from a single cluster")
    numbers = {"value": value, "low": low, "high": high, "n": totals["n"], "excluded": totals["excluded"]}
    return numbers | {"warning": "; ".join(warnings)}
