"""One system's translations, and what they show when they are read together."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from statistics import median
from string import ascii_letters

import pandas as pd

from paradox.languages import Language
from paradox.scoring.partners import Partners
from paradox.text.sentences import normalise, tokenise, unescape
from paradox.text.words import ends_early, is_empty, length

GENERIC_SOURCES = 10  # one translation for so many different sentences is generic
SHORTEST_SHARE = 1 / 3  # and so is one with less than this share of its source's length
# A full stop between two English sentences. One after a short word with a capital may be that of "Mr."
_BREAK = re.compile(r"""[.?!](?:(?<=[a-z]{4}.)|(?<= [a-z]{2}.)|(?<= [a-z]{3}.))["”]? +["“]?[A-Z]""")
_UNLIKE_INITIALS = {a + b for a in ascii_letters for b in ascii_letters if a.lower() != b.lower()}


class Output:
    """`translations` has one for each sentence of `items`. Whatever else is needed is computed once."""

    def __init__(self, items: pd.DataFrame, translations: Mapping[str, str], language: Language) -> None:
        self.items, self.translations, self.language = items, translations, language
        # Items that share a sentence are adjacent, so a small cache serves.
        self.moses = functools.lru_cache(64)(lambda source: tokenise(translations[source], language.code))

    @functools.cached_property
    def without_content(self) -> set[str]:
        """The sentences whose translation is empty, generic, or the English itself.

        Variants do not count towards generic, since they may be many wordings of one thing.
        """
        uses = Counter(self.translations[source] for source in set(self.items["source"].tolist()))
        generic = {text for text, count in uses.items() if count >= GENERIC_SOURCES}
        return {
            source
            for source, text in self.translations.items()
            if text in generic or _is_short(source, text) or is_copy(source, text) or is_empty(text)
        }

    def lacks_a_sentence(self, source: str) -> bool:
        """Whether the translation has fewer sentences than its source, and is shorter too."""
        text = self.translations[source]
        if len(text) >= len(source) or not (breaks := len(_BREAK.findall(source))):
            return False
        return ends_early(text, breaks + 1) and length(text) < length(source)

    @functools.cached_property
    def usual_length(self) -> float:
        """The length of a translation, as a share of its source's."""
        sources = set(self.items["source"].tolist()) - self.without_content
        return median([length(self.translations[source]) / length(source) for source in sources] or [1])

    @functools.cached_property
    def partners(self) -> Partners:
        """Which English word each word translates, as the pairs that differ in one word show."""
        rules = self.items.get("rule", self.items["condition"])
        pairs = self.items[rules.isin(["np", "vp", "one_word"])]
        sentences = {*pairs["source"].tolist(), *pairs["variant"].tolist()}
        return Partners({each: self.translations[each] for each in sentences}, self.language.code)


def is_copy(source: str, translation: str) -> bool:
    """Whether the translation is its source, apart from case and spaces."""
    if source[:1] + translation[:1] in _UNLIKE_INITIALS:
        return False  # which settles most lines, and quickly
    return _squeezed(translation) == _squeezed(source)


def _is_short(source: str, translation: str) -> bool:
    if len(translation) > len(source) * 2 / 3 and "&" not in translation:
        return False  # even if half of it is spaces
    return length(_squeezed(translation)) < SHORTEST_SHARE * length(_squeezed(source))


def _squeezed(text: str) -> str:
    """Remove case, spaces and escapes, so that plain text and Moses tokens compare."""
    text = unicodedata.normalize("NFC", text) if text.isprintable() else normalise(text)
    return unescape(text).replace(" ", "").lower()
