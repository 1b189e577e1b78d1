"""Pairs in public test suites that differ in one late word, so that their opening should stay."""

import itertools
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from paradox.errors import InputError
from paradox.io import datasets
from paradox.names import OWN
from paradox.suites.suite import OWN_COLUMNS, Item
from paradox.text.sentences import draw


class Source(NamedTuple):
    """Where a suite's sentences are."""

    language: str  # by default, and of the `system` in whose output they are found
    system: str
    boundary: str  # with which each one's opening ends


EXAMPLE = Path(__file__).with_name("dialogues.tsv")  # of our own
SUITES = {"wmt24": Source("es", "GPT-4", " laughed back. "), "winomt": Source("nl", "google", " because ")}
BECAUSE = {"nl": "omdat, want, doordat", "de": "weil, denn", "fr": "parce que, parce qu', car"}


def items(suite: str, language: str, limit: int | None, seed: int) -> pd.DataFrame:
    """Return own pairs with the rule `opening`, for a target `language`.

    The pairs with one opening are a cluster. A `limit` draws so many openings.
    """
    if suite == "winomt" and language not in BECAUSE:
        raise InputError(f"The suite winomt knows the word for “because” in {', '.join(BECAUSE)}.")
    words = BECAUSE[language] if suite == "winomt" else ""
    source, endings = SUITES[suite], defaultdict(list)
    for english in dict(datasets.published_lines(source.system, source.language)):
        opening, boundary, ending = english.partition(source.boundary)
        if boundary:
            endings[opening + boundary].append(ending)
    pairs = [
        (f"opening {number}", opening + first, opening + second)
        for number, (opening, own) in enumerate(endings.items(), 1)
        for first, second in itertools.combinations(own, 2)
        if _differ_in_one_word(first.split(), second.split())
    ]
    drawn = set(sorted({cluster for cluster, _, _ in pairs}, key=lambda each: draw(seed, each))[:limit])
    rows = [
        (*Item(OWN, "opening", OWN, str(row), cluster, 1, first, second), "opening", words)
        for row, (cluster, first, second) in enumerate(pairs, 1)
        if cluster in drawn
    ]
    return pd.DataFrame(rows, columns=[*Item._fields, *OWN_COLUMNS])


def _differ_in_one_word(first: list[str], second: list[str]) -> bool:
    return len(first) == len(second) and sum(a != b for a, b in zip(first, second, strict=True)) == 1
