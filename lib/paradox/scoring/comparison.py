"""Paired differences between systems, on the items that both were scored on."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from paradox.scoring import rates
from paradox.scoring.rules import TESTS
from paradox.scoring.significance import holm, paired

RATE = ["test", "condition", "data"]
_NUMBERS = ["value_a", "value_b", "difference", "low", "high", "p", "p_corrected"]
COLUMNS = ["system_a", "system_b", *RATE, *_NUMBERS, "n", "warning"]


def compare(
    items: pd.DataFrame, summary: pd.DataFrame, pairs: Sequence[tuple[str, str]] = ()
) -> pd.DataFrame:
    """Return `COLUMNS`, a row for each rate and each of the `pairs` of systems, which are all by default.

    `difference` is `value_a` less `value_b`.
    """
    summary = summary.set_index(rates.RATE)
    pairs = pairs or list(itertools.combinations(items["system"].unique(), 2))
    rows = []
    for rate, part in rates.with_known(items).groupby(RATE, sort=False):
        test = TESTS[rate[0]]
        wide = part.pivot(index=["template", "word", "line"], columns="system", values="verdict")
        cells, clusters = (
            wide.groupby(level=list(by)).ngroup().to_numpy() for by in (test.cell, [test.cluster])
        )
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
    values = np.column_stack(
        [
            rates.difference(shares.assign(value=shares[each]), [test.cluster], test.difference)
            for each in pair
        ]
    )  # (clusters, 2)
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
