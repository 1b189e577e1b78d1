"""Sentences whose numbers, and whose claims about numbers, are computed."""

import re
from typing import Any

import pandas as pd
from IPython.display import Markdown, display

from paradox import findings

MOST_DECIMALS = 4
# Plain words in JupyterLab, and in the book the number of whatever the comment names.
REFERENCE = re.compile(r"[Tt]he (?:figure|table)<!-- (\S+) -->")
# A link to the glossary, whose title names the entry.
TERM = re.compile(r'\[([^\]]+)\]\(\.\./glossary\.md "([^"]+)"\)')


def say(text: str, whose: str = "") -> None:
    """Show Markdown. `whose` marks its numbers as `recorded`, `computed now` or `the paper's`."""
    if text:
        display(Markdown(f"**{credited(whose.capitalize())}:** {text}" if whose else text))


def credited(caption: str) -> str:
    """Correct a caption that begins with "Recorded", if this run computes some findings anew."""
    tables = findings.recomputed()
    if not (tables and caption.startswith("Recorded")):
        return caption
    if tables == findings.tables_of(True):
        return "Computed now" + caption.removeprefix("Recorded")
    return f"Recorded, but computed now for {joined(tables)}" + caption.removeprefix("Recorded")


def count(number: int, noun: str) -> str:
    """Return "1 run" or "3 runs"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def items_per_cell(size: int | str) -> str:
    """Put a suite's size into words."""
    return "all items" if size == "all" else f"up to {count(int(size), 'item')} per cell"


def rules(name: str) -> str:
    """Name a set of rules."""
    return "paper's rules" if name == "paper" else f"{name} rules"


def literal(text: object) -> str:
    """Escape `text`, so that Markdown shows it as it is."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))


def joined(parts: list[str]) -> str:
    """Return "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def listing(names: list[str]) -> str:
    """Join names in italics, or return "none"."""
    return joined([f"*{literal(name)}*" for name in names]) or "none"


def rate(row: pd.Series) -> str:
    """Write a row of a summary as its value and interval."""
    return estimate(row, signed=False)


def estimate(found: Any, signed: bool = True, decimals: int = 2) -> str:
    """Write anything with a `value`, `low` and `high`, as "+0.12 (−0.01 to +0.25)"."""
    if pd.isna(found.value):
        return "not measured"
    while found.high - found.low < 10**-decimals and decimals < MOST_DECIMALS:  # or it would seem a point
        decimals += 1
    value, low, high = (f"{each:+.{decimals}f}" for each in (found.value, found.low, found.high))
    text = f"{value} ({low} to {high})" if pd.notna(found.low) else value
    text = re.sub(r"[-+](?=0\.0+\b)", "", text).replace("-", "−")  # zero has no sign
    return text if signed else text.replace("+", "")
