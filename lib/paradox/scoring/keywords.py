"""The audited rule for an idiom: is it rendered word for word, idiomatically, in English, or not at all?

It reads model-written lists of how the built-in languages render each idiom. The paper's keywords stay as
they are, in each language's own file.
"""

import functools
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import regex

from paradox import languages
from paradox.io.files import read_table
from paradox.languages.language import read_language
from paradox.scoring.base import Output, Verdict, is_copy
from paradox.scoring.pairs import NO_CONTENT
from paradox.text.idioms import idiom_pattern
from paradox.text.sentences import unescape, words
from paradox.text.words import LETTER, UNKNOWN, folded, length, phrase_pattern

# In a phrase, * stands for any letters, and … for a few words. While the phrase is tokenised,
# each is replaced by a rare letter, so that it stays part of its word.
_STAND_INS = {"*": ("ǂ", f"{LETTER}*"), "…": ("ǁ", r"(?:\S+\s+){0,6}?\S*")}

LONGEST_ENDING = 2  # letters: hart-en, but not tijd-ens
COMPOUNDING = 7  # letters; so long a keyword is in a compound, such as eindanalyse, and not there by chance
NEARBY, FARTHEST = 15, 60  # characters from where the idiom is expected
LOST_SHARE = 0.6  # of the idiom's length. A translation that is shorter by so much has dropped it
LISTED_LENGTH = 1.1  # of Dutch, German and French, as a share of the English
_LONG_ENDINGS = ("az", "et", "eu", "fi", "hu", "ka", "kk", "kn", "ko", "ml", "mn", "ta", "te", "tr", "uz")
_ATTACHED_ARTICLES = ("ar", "he")
_QUOTATION = re.compile('["“”„«»「『](.*)["“”«»」』]')
_TOKENISERS_SPACE = re.compile(r' (?=[.,](?!\S))|(?<= ") ')  # which must not count towards a length
_SMALL_WORDS = {"a", "at", "by", "in", "of", "on", "out", "the", "to", "with", "your"}

IDIOMATIC = Verdict(False, "", "idiomatic")
OTHER = Verdict(False, "", "other")
DROPPED = Verdict(None, "The translation has nothing for the idiom.", "dropped")
UNTRANSLATED = Verdict(None, "The idiom is left in English.", "untranslated")


class Renderings(NamedTuple):
    """The phrases by which one language renders one idiom, with case folded."""

    literal: tuple[str, ...]
    accepted: tuple[str, ...]
    replaces: set[str]  # the paper's keywords. If the user gave other keywords, `literal` is not used


@functools.cache
def _is_listed(language: str) -> bool:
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
    """Return the lists of each language and idiom."""
    found, folder = {}, Path(languages.__file__).parent
    for code, rows in read_table(folder / "renderings.tsv").groupby("language"):
        keywords = read_language(folder / f"{code}.json").idioms
        for row in rows.itertuples():
            literal, accepted = (tuple(cell.casefold().split(", ")) for cell in (row.literal, row.accepted))
            replaces = {keyword.casefold() for keyword in keywords[row.idiom]}
            found[code, row.idiom] = Renderings(literal, accepted, replaces)
    return found


@dataclass(frozen=True, eq=False)  # as a cache's key, it is known by its identity: patterns are slow to hash
class Signs:
    """What to look for in the translation of one idiom."""

    idiom: re.Pattern[str]  # in the source
    literal: regex.Pattern[str]
    accepted: regex.Pattern[str] | None
    english: regex.Pattern[str] | None


@functools.lru_cache(1024)
def keyword_pattern(keywords: tuple[str, ...], language: str) -> regex.Pattern[str]:
    """Return a pattern for a keyword in folded text: as a word, inflected, or if long in a compound."""
    patterns = []
    for keyword in keywords:
        before, after = "", f"{LETTER}{{0,{LONGEST_ENDING}}}"
        if len(keyword) >= COMPOUNDING:
            before = after = f"{LETTER}*"
        elif language in _LONG_ENDINGS:
            after = f"{LETTER}*"
        elif language in _ATTACHED_ARTICLES:
            before = f"{LETTER}{{0,3}}"
        patterns.append(phrase_pattern(folded(keyword, language), before, after))
    return regex.compile("(?V1)" + "|".join(patterns))


def find_keyword(translation: str, keywords: Sequence[str], language: str) -> str | None:
    """Return the first word of the translation that is one of the keywords, or None."""
    found = keyword_pattern(tuple(keywords), language).search(folded(unescape(translation), language))
    return found[0] if found else None


def nothing_shown(source: str, output: Output) -> Verdict | None:
    """Return why a sentence's translation says nothing about any keyword, or None if it does."""
    if output.has_no_content(source):
        is_english = is_copy(source, output.translations[source])
        return Verdict(None, NO_CONTENT, "untranslated" if is_english else "dropped")
    return None


def rendering(idiom: str, source: str, translation: str, output: Output) -> Verdict:
    """Judge how a translation renders the idiom in its source."""
    code, keywords = output.language.code, tuple(output.language.idioms[idiom])
    signs, translation = _signs(idiom, keywords, code), unescape(translation)
    english = _QUOTATION.search(source)
    # Where the idiom is quoted, all else is its frame.
    if english and _place(signs, english[1]) and (quoted := _QUOTATION.search(translation)):
        source, translation = english[1], quoted[1].strip()
    return _outcome(signs, source, translation, code)


@functools.lru_cache(2**12)
def _outcome(signs: Signs, source: str, translation: str, language: str) -> Verdict:
    translation = _TOKENISERS_SPACE.sub("", translation)
    text = folded(translation, language)
    start, end = _place(signs, source) or (0, len(source))
    expected = (start + end) / 2 / len(source) * len(text)

    def distance(found: regex.Match[str]) -> float:
        return max(found.start() - expected, expected - found.end(), 0)

    accepted = list(signs.accepted.finditer(text)) if signs.accepted else []
    literal = [
        found
        for found in signs.literal.finditer(text)
        if not any(each.start() <= found.start() < each.end() for each in accepted)
    ]
    keyword = min(literal, key=distance, default=None)
    if signs.english and signs.english.search(text):
        return UNTRANSLATED
    if accepted:  # a keyword that is clearly further off belongs to the frame
        reach = min(map(distance, accepted)) + NEARBY
    elif length(translation) > length(source) * 2 / 3:
        reach = FARTHEST
    else:  # some other part is lost, so the idiom may be anywhere
        reach = len(text)
    if keyword and distance(keyword) <= reach:
        return Verdict(True, keyword[0], "literal")
    if accepted:
        return IDIOMATIC if min(map(distance, accepted)) <= FARTHEST else OTHER
    is_short = length(translation) <= LISTED_LENGTH * (len(source) - LOST_SHARE * (end - start))
    # We know the usual length of a translation only for the languages whose renderings we list.
    return DROPPED if (is_short and _is_listed(language)) or UNKNOWN.search(translation) else OTHER


@functools.lru_cache(2**12)
def _place(signs: Signs, source: str) -> tuple[int, int] | None:
    """Return where the idiom starts and ends in an English sentence."""
    found = signs.idiom.search(re.sub(r"[\W_]", " ", source.lower()))
    return found.span() if found else None


@functools.cache
def _signs(idiom: str, keywords: tuple[str, ...], language: str) -> Signs:
    listed = _table().get((language, idiom))
    if listed and {each.casefold() for each in keywords} == listed.replaces:
        literal, phrases = pattern(listed.literal), listed.literal
    else:
        literal, phrases = keyword_pattern(keywords, language), keywords
    right = listed.accepted if listed else ()
    # Two of the idiom's words in a row are English, unless they are a word-for-word rendering too.
    own = words(idiom)
    twos = [f"{a} {b}" for a, b in itertools.pairwise(own) if not {a, b} <= _SMALL_WORDS]
    english = tuple(two for two in twos if two not in phrases)
    return Signs(
        idiom_pattern(idiom, regular=True),
        literal,
        pattern([folded(each, language) for each in right]) if right else None,
        pattern(english) if english else None,
    )
