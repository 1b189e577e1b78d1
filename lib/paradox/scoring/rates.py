"""From verdicts to counts a cell, and from counts to rates with clustered intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

RATE = ["system", "test", "condition", "data"]
CELL = [*RATE, "template", "word"]
COUNTS = ["hits", "n", "excluded", "empty", "copied", "constant"]
SUMMARY = [*RATE, "value", "low", "high", "n", "excluded", "warning"]
WARN_ABOVE = 0.2  # share of a rate's items
_WARNINGS = {
    "excluded": "were left out",
    "empty": "have an empty translation",
    "copied": "have the source as their translation",
    "constant": "have one and the same translation",
}


def tally(judged: pd.DataFrame) -> pd.DataFrame:
    """A row a cell of one system's judged items: `CELL` and `COUNTS`. `hits` of `n` verdicts are 1."""
    text = judged["translation"].str.strip()
    different_sources = judged["source"].groupby(text).transform("nunique")
    flags = judged[CELL].assign(
        hits=judged["verdict"].fillna(0).astype(int),
        n=judged["verdict"].notna(),
        excluded=judged["verdict"].isna(),
        empty=text == "",
        copied=text == judged["source"],
        constant=(text != "") & (different_sources > max(1, WARN_ABOVE * judged["source"].nunique())),
    )
    return flags.groupby(CELL, sort=False, as_index=False)[COUNTS].sum()


def summarise(counts: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """A row a rate, with the columns `SUMMARY`; `by` splits each rate further, by `template` or `word`."""
    keys = [*RATE, *by]
    rows = [
        dict(zip(keys, key, strict=True)) | _rate(cells) for key, cells in counts.groupby(keys, sort=False)
    ]
    return pd.DataFrame(rows, columns=[*keys, *SUMMARY[len(RATE) :]])


def interval(rates: np.ndarray, clusters: np.ndarray, items: int) -> tuple[float, float]:
    """A 95% interval for the mean of cell `rates`, where cells with the same cluster label are dependent.

    It is Wilson's interval with the number of independent items that would give the variance seen
    between clusters, and with Student's t because clusters are few (after Korn and Graubard 1998).
    """
    mean = float(rates.mean())
    residuals = pd.Series(rates - mean).groupby(clusters).sum().to_numpy() / len(rates)
    if (k := len(residuals)) < 2:
        return np.nan, np.nan
    variance = k / (k - 1) * float(residuals @ residuals)
    effective = min(items, mean * (1 - mean) / variance) if variance > 1e-15 else items
    weight = float(stdtrit(k - 1, 0.975)) ** 2 / effective
    centre = (mean + weight / 2) / (1 + weight)
    half = (weight * mean * (1 - mean) + weight**2 / 4) ** 0.5 / (1 + weight)
    return (max(centre - half, 0.0) if mean > 0 else 0.0), (min(centre + half, 1.0) if mean < 1 else 1.0)


def _rate(cells: pd.DataFrame) -> dict[str, object]:
    test = cells["test"].iloc[0]
    cluster = "template" if test == "systematicity" else "word"
    totals = cells[COUNTS].sum()
    shares = totals / (totals["n"] + totals["excluded"])
    warnings = [
        f"{shares[key]:.0%} of items {text}" for key, text in _WARNINGS.items() if shares[key] > WARN_ABOVE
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
            warnings.append(f"no interval from a single {cluster}")
    numbers = {"value": value, "low": low, "high": high, "n": totals["n"], "excluded": totals["excluded"]}
    return numbers | {"warning": "; ".join(warnings)}
