"""Sentences whose numbers, and whose claims about numbers, are computed."""

import re
from typing import Any

import pandas as pd
from IPython.display import Markdown, display

# Plain words in JupyterLab, and in the book the number of whatever the comment names.
REFERENCE = re.compile(r"[Tt]he (?:figure|table)<!-- (\S+) -->")


def say(text: str) -> None:
    if text:
        display(Markdown(text))


def literal(text: object) -> str:
    """Markdown that shows `text` as it is."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))


def joined(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def listing(names: list[str]) -> str:
    return joined([f"*{literal(name)}*" for name in names]) or "none"


def rate(row: pd.Series) -> str:
    """A row of a summary, with its interval."""
    if pd.isna(row["value"]):
        return "not measured"
    return f"{row['value']:.2f}" + (
        f" ({row['low']:.2f} to {row['high']:.2f})" if pd.notna(row["low"]) else ""
    )


def estimate(found: Any, signed: bool = True) -> str:
    """Anything with a `value`, `low` and `high`."""

    def number(value: float) -> str:
        return (f"{value:+.2f}" if signed else f"{value:.2f}").replace("-", "−")

    if pd.isna(found.value):
        return "not measured"
    return number(found.value) + (
        f" ({number(found.low)} to {number(found.high)})" if pd.notna(found.low) else ""
    )


def versus(first: pd.Series, second: pd.Series, where: str) -> str:
    """The first rate, and a sentence on how it compares. "Clearly" means that the intervals are apart."""
    if pd.isna(first["value"]) or pd.isna(second["value"]):
        return f"{rate(first)}."
    other = f"the {second['value']:.2f} {where}"
    if f"{first['value']:.2f}" == f"{second['value']:.2f}":
        return f"{rate(first)}. That is level with {other}."
    direction = "below" if first["value"] < second["value"] else "above"
    if first["high"] < second["low"] or second["high"] < first["low"]:
        return f"{rate(first)}. That is clearly {direction} {other}."
    doubt = "an interval is missing" if pd.isna(first["low"] + second["low"]) else "the intervals overlap"
    return f"{rate(first)}. That is {direction} {other}, but {doubt}."
