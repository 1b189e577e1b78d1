"""What a test declares, and what its rules read and return. A rule looks only at its own item."""

import functools
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from string import ascii_letters
from typing import Any, NamedTuple

import pandas as pd

from paradox.languages import Language
from paradox.text import sentences
from paradox.text.sentences import normalise, tokenise, unescape
from paradox.text.words import is_empty, length

SHORTEST_SHARE = 1 / 3  # a text that is shorter than this share of its source is not a translation
_UNLIKE_INITIALS = {a + b for a in ascii_letters for b in ascii_letters if a.lower() != b.lower()}


class Output:
    """The `translations` of some sentences, from `source_language` into `language`."""

    def __init__(
        self,
        translations: Mapping[str, str],
        language: Language,
        source_language: str = "en",
        functions: Mapping[str, Callable[[str, str], object]] | None = None,
    ) -> None:
        self.translations, self.language, self.source_language = translations, language, source_language
        self.functions = functions or {}  # the user's own rules, by name
        # The Moses tokens of a source's translation. Items that share a sentence are adjacent, so a small
        # cache is enough.
        self.moses = functools.lru_cache(64)(lambda source: tokenise(translations[source], language.code))

    def of_pair(self, item: Any) -> tuple[str, str]:
        """Return the translations of an item's source and of its variant."""
        return self.translations[item.source], self.translations[item.variant]

    def has_no_content(self, source: str) -> bool:
        """Whether a sentence's translation is empty, far too short, or the sentence itself."""
        text = self.translations[source]
        return _is_short(source, text) or is_copy(source, text) or is_empty(text)

    def lacks_a_sentence(self, source: str) -> bool:
        """Whether the translation has fewer sentences than its source, and is shorter too."""
        text = self.translations[source]
        if len(text) >= len(source) or length(text) >= length(source) or not sentences.is_ended(text):
            return False
        return sentences.most_sentences(text) < sentences.fewest_sentences(source)


def is_copy(source: str, translation: str) -> bool:
    """Whether the translation is its source, apart from case and spaces."""
    if source[:1] + translation[:1] in _UNLIKE_INITIALS:
        return False  # different first letters settle most lines quickly
    return _squeezed(translation) == _squeezed(source)


def _is_short(source: str, translation: str) -> bool:
    if len(translation) > len(source) * 2 / 3 and "&" not in translation:
        return False  # it is long enough, even if half of it is spaces
    return length(_squeezed(translation)) < SHORTEST_SHARE * length(_squeezed(source))


def _squeezed(text: str) -> str:
    """Remove case, spaces and escapes, so that plain text and Moses tokens compare."""
    text = unicodedata.normalize("NFC", text) if text.isprintable() else normalise(text)
    return unescape(text).replace(" ", "").lower()


class Verdict(NamedTuple):
    """What a rule makes of one item."""

    value: bool | None  # consistent or, for an idiom, literal. None leaves the item out
    reason: str = ""  # why it fails or is left out; for a keyword, the words that were found
    outcome: str = ""  # of an idiom, under the audited rules
    # If a pair fails on something other than its whole translations: the two texts that were compared, and
    # how many of their words were meant to differ.
    compared: tuple[str, str, int] | None = None


CONSISTENT, INCONSISTENT = Verdict(True), Verdict(False)
Rule = Callable[[Any, Output], Verdict]  # its first argument is an item, as `itertuples` gives it


def other_clause(first: str, second: str) -> Verdict:
    """Return the verdict on two second clauses that differ."""
    return Verdict(False, f"The second clause: “{first}” against “{second}”", compared=(first, second, 0))


class Difference(NamedTuple):
    """A rate that is one condition minus another, paired by cluster."""

    name: str
    more: str
    less: str


class Control(NamedTuple):
    """A rate that counts a condition again, for just the words whose control sentence the system passes."""

    name: str
    condition: str
    is_passed: Callable[[str, str, Language], bool]  # takes the word, and the control's translation


def _never(items: pd.DataFrame) -> pd.Series:
    return pd.Series(False, items.index)


@dataclass(frozen=True)
class Test:
    """All that scoring, statistics, the gate and the report know of one test."""

    name: str
    title: str
    measure: str  # what its rates are, and which way is better, for a reader
    conditions: tuple[str, ...]  # none, where the user names them
    paper: Rule
    audited: Rule
    cluster: str  # the column whose values are the independent sample
    cell: tuple[str, ...]  # items that share these columns are pooled, and cells weigh the same
    lower_is_better: Callable[[pd.DataFrame], pd.Series] = _never  # for each of some items
    difference: Difference | None = None
    control: Control | None = None

    def limits(self, condition: str) -> tuple[int, int]:
        """Return the lowest and the highest that a rate can be."""
        return (-1, 1) if self.difference and condition == self.difference.name else (0, 1)
