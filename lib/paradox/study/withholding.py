"""The withholding experiment: each idiom was seen by one of two models, and kept from the other."""

import dataclasses

import pandas as pd

from paradox.scoring.contrasts import Estimate, student
from paradox.study import results, series


def _by_exposure(values: pd.DataFrame) -> pd.DataFrame:
    halves = results.recorded("withholding-halves").set_index("word")["half"]
    values = values[values["data"].isin(series.CONTEXTS)]
    size, half = (values["group"].str.split().str[part] for part in (0, 1))
    kept_out = values["cluster"].map(halves) == half
    return values.assign(size=size, half=half, exposure=kept_out.map({True: "withheld", False: "seen"}))


def final() -> pd.DataFrame:
    """A row for each `size` and `word`: its literal rate when `seen` and when `withheld`.

    `known` says whether both models pass its control.
    """
    runs = series.recorded("withholding")
    rates = _by_exposure(runs.clusters).rename(columns={"cluster": "word"})
    table = rates.pivot_table("value", ["size", "word"], "exposure", sort=False).reset_index()
    known = [
        word in runs.known(f"{size} a", f"{size} b") for size, word in table[["size", "word"]].to_numpy()
    ]
    return table.assign(known=known)


def curves() -> pd.DataFrame:
    """`size step exposure value`, at the checkpoints that both models of a size have."""
    rows = _by_exposure(series.recorded("withholding").curve_clusters)
    rows = rows[rows.groupby(["size", "step"])["half"].transform("nunique") == 2]
    return rows.groupby(["size", "step", "exposure"], sort=False, as_index=False)["value"].mean()


def effect(rows: pd.DataFrame) -> Estimate:
    """How much more literal the idioms of `final` are when withheld.

    Each half gets equal weight. If one model is more literal throughout, that then cancels.
    """
    halves = results.recorded("withholding-halves").set_index("word")["half"]
    gaps = (rows["withheld"] - rows["seen"]).groupby(rows["word"].map(halves))
    value, parts = gaps.mean().mean(), list(zip(gaps.sem() ** 2 / 4, gaps.size() - 1, strict=True))
    return Estimate(value, *student(value, parts if len(parts) == 2 else [(float("nan"), 1)]))


def effects() -> pd.DataFrame:
    rows = []
    for size, table in final().groupby("size", sort=False):
        for name, part in (("all", table), ("keyword known to both", table[table["known"]])):
            means = part[["seen", "withheld"]].mean().to_dict()
            rows.append(
                {"size": size, "idioms": name, "n": len(part), **means, **dataclasses.asdict(effect(part))}
            )
    return pd.DataFrame(rows).drop(columns=["sampling", "seeds"])
