"""Substitutivity: when a word becomes its synonym, does the translation stay?"""

import functools
from typing import Any

import regex

from paradox.scoring import pairs, paper
from paradox.scoring.base import CONSISTENT, Output, Test, Verdict
from paradox.text.sentences import unescape, words
from paradox.text.words import LETTER, UNKNOWN, lowered, phrase_pattern, tokens, unshared

INSIDE_WORDS_FROM = 5  # letters. A shorter form must start its word
_ENDING = rf"{LETTER}*(?: ?' ?s\b)?"  # as in pyjama's
Search = list[tuple[str, regex.Pattern[str]]]  # each form's first token, quick to look for, and its pattern


def by_paper(item: Any, output: Output) -> Verdict:
    whole = paper.same(item, output)
    if item.condition == "sentence" or whole.value:
        return whole
    forms = output.language.synonyms[item.word]
    first, second = (paper.synonym_span(output.moses(each), forms) for each in (item.source, item.variant))
    if first == second:
        return CONSISTENT
    return _differs(*(span if " " not in span else "" for span in (first, second)))


def audited(item: Any, output: Output) -> Verdict:
    if item.condition == "sentence":
        return pairs.judged(item, output, pairs.same)
    return pairs.judged_by_its_part(item, output, _same_synonym)


def _same_synonym(item: Any, output: Output) -> Verdict:
    forms, code = tuple(output.language.synonyms[item.word]), output.language.code
    is_repeated = item.source.lower().count(item.word) > 1
    searches = _searches(item.word, forms, is_repeated, unshared(item.source, item.variant), code)
    first, second = (_renderings(lowered(unescape(text), code), searches) for text in output.of_pair(item))
    if not first and not second:
        return Verdict(None, "Neither translation has a known word for the synonym.")
    return CONSISTENT if first == second else _differs(", ".join(first), ", ".join(second))


@functools.lru_cache(2**12)
def _searches(
    british: str, forms: tuple[str, ...], is_repeated: bool, parts: tuple[str, str], language: str
) -> list[Search]:
    """Return what to look for. `parts` are where the two sources differ.

    The word may be left in English. And where it stands twice, each may have its own form.
    """
    american = set(words(parts[1])) - set(words(parts[0])) - {"a", "an"}
    english = [british, *(word.removesuffix("s") for word in american)]
    alone = [*english, *forms] if is_repeated else english
    return [_patterns(each, language) for each in (forms, *((word,) for word in alone))]


def _renderings(text: str, searches: list[Search]) -> list[str]:
    """For each search, find the first of its forms that occurs. Return the words that contain those."""
    held = set()
    for search in searches:
        for start, pattern in search:
            if start in text and (found := pattern.findall(text)):
                held.update(found)
                break
    return sorted({each if each.isalpha() else " ".join(tokens(each)).replace(" ' ", "'") for each in held})


@functools.lru_cache(1024)
def _patterns(forms: tuple[str, ...], language: str) -> Search:
    found = []
    for form in (lowered(form, language) for form in forms if not UNKNOWN.search(form)):
        before = f"{LETTER}*" if len(form) >= INSIDE_WORDS_FROM else ""
        found.append((tokens(form)[0], regex.compile("(?V1)" + phrase_pattern(form, before, _ENDING))))
    return found


def _differs(first: str, second: str) -> Verdict:
    shown = [f"“{span}”" if span else "no known form" for span in (first, second)]
    return Verdict(False, f"The synonym: {shown[0]} against {shown[1]}", compared=(first, second, 0))


TEST = Test(
    name="substitutivity",
    title="Substitutivity",
    measure="consistency: higher is better",
    conditions=("sentence", "synonym"),
    paper=by_paper,
    audited=audited,
    cluster="word",
    cell=("template", "word"),
)
