"""The rules that made the paper's numbers, quirks included. They read Moses tokens, with case kept.

No verdict of theirs may ever change.
"""

import functools
import re
from collections.abc import Sequence
from typing import Any

from rapidfuzz.distance import Levenshtein

from paradox.languages import Language
from paradox.scoring.base import CONSISTENT, INCONSISTENT, Output, Verdict, other_clause
from paradox.text.sentences import tokenise

SHORTEST_FIRST_CONJUNCT = 5  # tokens; an earlier conjunction joins two nouns, as in template 4
NO_CONJUNCTION = Verdict(None, "A translation has no conjunction.")


def normalised(translation: str, language: Language) -> list[str]:
    """Split a translation into tokens, with grammatical gender normalised."""
    return language.normalised(translation).split()  # replacing text, not tokens, is the authors' way


def one_word_differs(first: str, second: str, language: Language) -> bool:
    """Whether exactly one token is replaced, added or dropped, once grammatical gender is normalised."""
    return Levenshtein.distance(normalised(first, language), normalised(second, language)) == 1


def second_conjunct(translation: str, language: Language, is_plain: bool = False) -> str | None:
    """Return what follows the conjunction, or None where none stands between two tokens.

    If the translation `is_plain` text and not tokens, the result is plain text too.
    """
    conjunction = f" {language.conjunction} "
    first, found, rest = translation.partition(conjunction)
    if not found:
        return None
    tokens = (tokenise(first, language.code) if is_plain else first).split()
    return rest if len(tokens) >= SHORTEST_FIRST_CONJUNCT else rest.partition(conjunction)[2]


def second_clause(translation: str, conjunctions: Sequence[str]) -> str | None:
    """Return what follows whichever of the `conjunctions` comes first, or None where none occurs."""
    any_of_them = "|".join(map(re.escape, sorted(conjunctions, key=len, reverse=True)))
    found = re.search(rf"(?i)(?<!\S)(?:{any_of_them})(?!\S)", translation)
    return translation[found.end() :].strip() if found else None


def synonym_span(translation: str, forms: Sequence[str]) -> str:
    """Return the first token that holds the first form to occur at all, or else the whole translation."""
    several, joined = _spellings(tuple(forms))
    for form in several:
        if form in translation:
            translation = translation.replace(form, form.replace(" ", "_"))
    lowered = translation.lower()
    for form in joined:
        if form in lowered:
            return next((token for token in translation.split() if form in token.lower()), translation)
    return translation


@functools.cache
def _spellings(forms: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The forms of several words, and all forms as lower-case tokens."""
    several = dict.fromkeys(each for form in forms if " " in form for each in (form, form.lower()))
    return list(several), ["_".join(form.lower().split()) for form in forms]


def literal_keyword(translation: str, keywords: Sequence[str]) -> str | None:
    """Return the first keyword that occurs, even inside another word, or None."""
    lowered = translation.lower()
    return next((keyword for keyword in keywords if keyword.lower() in lowered), None)


def same(item: Any, output: Output) -> Verdict:
    """Judge whether the two translations are equal."""
    is_equal = output.translations[item.source] == output.translations[item.variant]
    return CONSISTENT if is_equal or output.moses(item.source) == output.moses(item.variant) else INCONSISTENT


def one_word(item: Any, output: Output) -> Verdict:
    """Judge whether they are one token apart."""
    first, second = output.moses(item.source), output.moses(item.variant)
    if one_word_differs(first, second, output.language):
        return CONSISTENT
    compared = output.language.normalised(first), output.language.normalised(second), 1
    if compared[0].split() == compared[1].split():
        return Verdict(False, "The translations are alike, where one word should differ.", compared=compared)
    return Verdict(False, compared=compared)


def same_clause(first: str | None, second: str | None) -> Verdict:
    """Judge two second clauses. Two empty ones are equal."""
    if first is None or second is None:
        return NO_CONJUNCTION
    return CONSISTENT if first == second else other_clause(first, second)


def keyword(translation: str, keywords: Sequence[str]) -> Verdict:
    """Judge whether a keyword occurs."""
    found = literal_keyword(translation, keywords)
    return Verdict(found is not None, found or "")
