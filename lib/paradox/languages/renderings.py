"""How the built-in languages render the paper's idioms, for the audited rules. The lists are model-written.

The paper's keywords stay as they are, in each language's own file.
"""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import regex

from paradox.io.files import read_table
from paradox.languages.language import read_language
from paradox.text.words import LETTER, phrase_pattern

# In a phrase, * stands for any letters, and … for a few words. Rare letters carry them past the tokeniser.
_STAND_INS = {"*": ("ǂ", f"{LETTER}*"), "…": ("ǁ", r"(?:\S+\s+){0,6}?\S*")}


class Renderings(NamedTuple):
    """Phrases, with case folded."""

    literal: tuple[str, ...]
    accepted: tuple[str, ...]
    replaces: set[str]  # the paper's keywords. A user who gives others has chosen those


def of(idiom: str, language: str) -> Renderings | None:
    """Return the lists for one idiom, if there are any."""
    return _table().get((language, idiom))


@functools.cache
def is_listed(language: str) -> bool:
    """Whether there are lists for this language."""
    return any(code == language for code, _ in _table())


def pattern(phrases: Sequence[str]) -> regex.Pattern[str]:
    """Return a pattern that finds any of the phrases in folded text."""
    carried = str.maketrans({sign: letter for sign, (letter, _) in _STAND_INS.items()})
    text = "|".join(phrase_pattern(phrase.translate(carried)) for phrase in phrases)
    text = text.translate(str.maketrans(dict(_STAND_INS.values())))
    return regex.compile(rf"(?V1)(?<!\w)(?:{text})")  # most places are then passed over at once


@functools.cache
def _table() -> dict[tuple[str, str], Renderings]:
    found = {}
    for code, rows in read_table(Path(__file__).with_suffix(".tsv")).groupby("language"):
        keywords = read_language(Path(__file__).with_name(f"{code}.json")).idioms
        for row in rows.itertuples():
            literal, accepted = (tuple(cell.casefold().split(", ")) for cell in (row.literal, row.accepted))
            found[code, row.idiom] = Renderings(
                literal, accepted, set(map(str.casefold, keywords[row.idiom]))
            )
    return found
