"""Sentences whose numbers, and whose claims about numbers, are computed."""

import re

import pandas as pd
from IPython.display import Markdown, display


def say(text: str) -> None:
    display(Markdown(text))


def literal(text: object) -> str:
    """Markdown that shows `text` as it is."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))


def listing(names: list[str]) -> str:
    marked = [f"*{literal(name)}*" for name in names]
    return " and ".join(filter(None, [", ".join(marked[:-1]), *marked[-1:]])) or "none"


def rate(row: pd.Series) -> str:
    """A row of a summary, with its interval."""
    if pd.isna(row["value"]):
        return "not measured"
    return f"{row['value']:.2f}" + (
        f" ({row['low']:.2f} to {row['high']:.2f})" if pd.notna(row["low"]) else ""
    )


def versus(first: pd.Series, second: pd.Series) -> str:
    """Both rates, and how the first compares. "Clearly" means that their intervals do not overlap."""
    if pd.isna(first["value"]) or pd.isna(second["value"]):
        return f"{rate(first)} against {rate(second)}"
    if round(first["value"], 2) == round(second["value"], 2):
        return f"{rate(first)} against {rate(second)}: level"
    direction = "lower" if first["value"] < second["value"] else "higher"
    apart = first["high"] < second["low"] or second["high"] < first["low"]
    finding = f"clearly {direction}" if apart else f"{direction}, but the intervals overlap"
    return f"{rate(first)} against {rate(second)}: {finding}"
