"""Why two translations differ: the categories of Dankers, Bruni and Hupkes, with examples of our own."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from paradox.checks import did_you_mean
from paradox.errors import InputError
from paradox.text.files import read_table
from paradox.text.tables import split_list


class Category(NamedTuple):
    """One cause of a difference, as the guide explains it."""

    meaning: str
    example: str


def _categories(about: str) -> dict[str, Category]:
    table = read_table(Path(__file__).with_name("categories.tsv")).query("about == @about")
    return {row.name: Category(row.meaning, row.example) for row in table.itertuples()}


GENERAL, OF_SYNONYMS = _categories("sentence"), _categories("synonym")
CATEGORIES = GENERAL | OF_SYNONYMS
RULES = [
    "Label what differs, and pass over a mistake that both translations share.",
    "The two sources differ on purpose. Each pair's task says which part to judge.",
    "In a substitutivity pair, give a synonym label for the synonym itself, and a general one for the rest.",
    "Give several labels where there are several differences. Leave a pair empty if you cannot tell.",
]
TASKS = read_table(Path(__file__).with_name("tasks.tsv")).set_index("kind")["task"]


def kind(pair: Any) -> str:
    """Return a pair's key in `TASKS`: its test, the edit of one's own text, or the rule of one's own pair."""
    if pair.test == "own":
        return getattr(pair, "rule", "own")  # a stored sample does not keep the rule
    return str(pair.condition if pair.test == "steady" else pair.test)


def allowed(test: str) -> list[str]:
    """Return the labels that a pair of this test can have."""
    return list(CATEGORIES if test == "substitutivity" else GENERAL)


def parse(cell: str, test: str, place: str) -> list[str]:
    """Return the labels in a cell, in the guide's order. Case, spaces and hyphens are free."""
    found = set()
    for text in split_list(re.sub("[+/]", ",", cell)):
        name = "_".join(re.findall(r"[^\W_]+", text.lower()))
        names = [name] if name in CATEGORIES else text.lower().split()
        if set(names) - set(CATEGORIES):
            hint = did_you_mean(name, CATEGORIES)
            raise InputError(f"{place}: unknown label {text!r}.{hint} Use {', '.join(allowed(test))}.")
        if unknown := [each for each in names if each not in allowed(test)]:
            raise InputError(f"{place}: {unknown[0]} is for a synonym, and this pair has none. Remove it.")
        found |= set(names)
    return [name for name in CATEGORIES if name in found]
