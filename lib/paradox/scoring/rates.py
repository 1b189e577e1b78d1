"""From verdicts to counts a cell, and from counts to rates with clustered intervals."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from paradox.scoring import audit
from paradox.scoring.statistics import interval, mean

RATE = ["system", "test", "condition", "data"]
CELL = [*RATE, "template", "word"]
COUNTS = ["hits", "n", "excluded", "empty", "copied", "constant"]
SUMMARY = [*RATE, "value", "low", "high", "n", "excluded", "warning"]
KNOWN = "literal_known"  # the condition that `--rules audited` adds
MODULATION = "modulation"  # the rate for literal uses of an idiom, less that for figurative ones
WARN_ABOVE = 0.2  # share of a rate's items
USELESS_FROM = 0.9  # share of a system's items that are empty, copied or constant
_FEWEST_ITEMS = 30  # with fewer, equal or unchanged translations can be chance
_WARNINGS = {
    "excluded": "were left out",
    "empty": "have an empty translation",
    "copied": "have the source as their translation",
    "constant": "have one and the same translation",
}


def with_known(judged: pd.DataFrame) -> pd.DataFrame:
    """Add the idiom items again as the condition `KNOWN`, left out unless their control was passed."""
    if "known" not in judged:
        return judged
    idioms = judged[judged["test"] == "idioms"]
    passed = idioms["known"].fillna(0).to_numpy(dtype=bool)
    again = idioms.assign(condition=KNOWN, verdict=idioms["verdict"].where(passed))
    return pd.concat([judged, again], ignore_index=True)


def tally(judged: pd.DataFrame) -> pd.DataFrame:
    """Count one system's judged items: `CELL` and `COUNTS`, a row a cell. `hits` of `n` verdicts are 1."""
    judged = with_known(judged)
    sources, texts = judged["source"].tolist(), judged["translation"].tolist()
    others = judged["variant_translation"].where(judged["variant"] != "", judged["translation"]).tolist()
    uses = Counter(dict(zip(sources, texts, strict=True)).values())
    many = max(1, WARN_ABOVE * uses.total())
    pairs = list(zip(texts, others, strict=True))
    empty = np.array([audit.is_empty(text) or audit.is_empty(other) for text, other in pairs])
    flags = judged[CELL].assign(
        hits=judged["verdict"].fillna(0).astype(int),
        n=judged["verdict"].notna(),
        excluded=judged["verdict"].isna(),
        empty=empty,
        copied=list(map(audit.is_copy, sources, texts)),
        constant=~empty & np.array([uses[text] > many and text == other for text, other in pairs]),
    )
    return flags.groupby(CELL, sort=False, as_index=False)[COUNTS].sum()


def untranslated_share(totals: pd.DataFrame) -> pd.Series:
    """Return, for each row of `COUNTS`, the share of items that are empty, copied or constant."""
    return totals[["empty", "copied", "constant"]].sum(axis=1) / (totals["n"] + totals["excluded"])


def summarise(counts: pd.DataFrame, by: Sequence[str] = (), withhold: bool = True) -> pd.DataFrame:
    """Average counts into `SUMMARY`, a row a rate. `by` splits each further, by `template` or `word`.

    A system that hardly translates would score well, so its rates are left empty unless `withhold` is off.
    """
    keys = [*RATE, *by]
    totals = counts.groupby("system")[COUNTS].sum()
    useless = (untranslated_share(totals) >= USELESS_FROM) & (
        totals["n"] + totals["excluded"] >= _FEWEST_ITEMS
    )
    rows = []
    for key, cells in counts.groupby(keys, sort=False):
        row = dict(zip(keys, key, strict=True)) | _rate(cells)
        if withhold and (useless[key[0]] or cells["empty"].sum() > (row["n"] + row["excluded"]) / 2):
            warning = "; ".join(filter(None, ["no score, as the system hardly translates", row["warning"]]))
            row |= {"value": np.nan, "low": np.nan, "high": np.nan, "warning": warning}
        rows.append(row)
    summary = pd.DataFrame(rows, columns=[*keys, *SUMMARY[len(RATE) :]])
    if by or "usage" not in set(counts["test"]):
        return summary
    systems = summary.groupby("system", sort=False)
    return pd.concat(
        [_with_modulation(own, counts[counts["system"] == name]) for name, own in systems], ignore_index=True
    )


def modulation(shares: pd.DataFrame, keys: Sequence[str]) -> pd.Series:
    """Subtract the figurative `value` from the literal one, for the `keys` that have both."""
    uses = (
        shares.set_index([*keys, "condition"])["value"]
        .unstack()
        .reindex(columns=["figurative", "literal_use"])
    )
    return (uses["literal_use"] - uses["figurative"]).dropna().rename("value")


def _with_modulation(summary: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    """Add a row to one system's rates of usage: their difference, paired by idiom."""
    shares = counts.assign(value=counts["hits"] / counts["n"].where(counts["n"] > 0))
    by_idiom = modulation(shares, ["word"])
    found = mean(by_idiom if summary["value"].notna().all() else [])
    paired = int(counts.loc[counts["word"].isin(by_idiom.index), "n"].sum())
    row = summary.iloc[0].to_dict() | {"condition": MODULATION, "value": found.value}
    if found.low < found.high:  # idioms that all agree give no interval
        row |= {"low": max(found.low, -1), "high": min(found.high, 1)}
    else:
        row |= {"low": np.nan, "high": np.nan}
    row |= {"n": paired, "excluded": int(counts[["n", "excluded"]].to_numpy().sum()) - paired}
    row["warning"] = "; ".join(filter(None, summary["warning"].unique()))
    return pd.DataFrame([*summary.to_dict("records"), row])


def by_cluster(counts: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Return `by` and `test condition data cluster value`: each rate, for each template or word.

    As `summarise` does, this pools an idiom's templates, and averages a synonym's.
    """
    counts = counts.assign(
        cluster=counts["template"].where(counts["test"] == "systematicity", counts["word"]),
        template=counts["template"].where(counts["test"] != "idioms", ""),
    )
    keys = [*by, "test", "condition", "data", "cluster"]
    cells = counts.groupby([*keys, "template"], sort=False)[["hits", "n"]].sum()
    shares = (cells["hits"] / cells["n"].where(cells["n"] > 0)).rename("value").astype(float)
    table = shares.groupby(keys, sort=False).mean().reset_index()
    if (usage := table[table["test"] == "usage"]).empty:
        return table
    by_idiom = modulation(usage, [*by, "test", "data", "cluster"]).reset_index()
    return pd.concat([table, by_idiom.assign(condition=MODULATION)], ignore_index=True)


def _rate(cells: pd.DataFrame) -> dict[str, Any]:
    """Average one rate's cells, and return its numbers and its warning."""
    test = cells["test"].iloc[0]
    cluster = "template" if test == "systematicity" else "word"
    totals = cells[COUNTS].sum()
    shares = totals / (totals["n"] + totals["excluded"])
    warnings = [
        f"{shares[key]:.0%} of items {_WARNINGS[key]}" for key in _WARNINGS if shares[key] > WARN_ABOVE
    ]
    if test == "idioms":  # the paper pools an idiom's templates
        cells = cells.groupby("word", as_index=False)[COUNTS].sum()
    cells = cells[cells["n"] > 0]
    value = low = high = np.nan
    if len(cells):
        rates = (cells["hits"] / cells["n"]).to_numpy()
        value = rates.mean()
        low, high = interval(rates, cells[cluster].to_numpy(), int(totals["n"]))
        if np.isnan(low):
            warnings.append(f"no interval from a single {'cluster' if test == 'own' else cluster}")
    numbers = {"value": value, "low": low, "high": high, "n": totals["n"], "excluded": totals["excluded"]}
    return numbers | {"warning": "; ".join(warnings)}
