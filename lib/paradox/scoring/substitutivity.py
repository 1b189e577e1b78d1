"""Substitutivity: when a word becomes its synonym, does the translation stay?"""

import functools
from typing import Any

import regex

from paradox.scoring import pairs, paper
from paradox.scoring.base import CONSISTENT, Test, Verdict
from paradox.scoring.output import Output
from paradox.text.sentences import unescape, words
from paradox.text.words import LETTER, UNKNOWN, lowered, phrase_pattern, tokens, unshared

INSIDE_WORDS_FROM = 5  # letters. A shorter form must start its word
_ENDING = rf"{LETTER}*(?: ?' ?s\b)?"  # as in pyjama's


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
    # It may be left in English. And where it stands twice, each may have its own form.
    is_repeated = item.source.lower().count(item.word) > 1
    searches = [(form,) for form in forms] if is_repeated else [forms]
    searches += _english(item.word, *unshared(item.source, item.variant))
    texts = (lowered(unescape(output.translations[each]), code) for each in (item.source, item.variant))
    first, second = (
        sorted({word for each in searches for word in _renderings(text, each, code)}) for text in texts
    )
    if not first and not second:
        return Verdict(None, "Neither translation has a known word for the synonym.")
    return CONSISTENT if first == second else _differs(", ".join(first), ", ".join(second))


@functools.lru_cache(2**12)
def _english(british: str, part: str, other_part: str) -> list[tuple[str]]:
    """Return the British word, and those that the variant's part has for it. Each is a search by itself."""
    american = set(words(other_part)) - set(words(part)) - {"a", "an"}
    return [(word,) for word in (british, *sorted(word.removesuffix("s") for word in american))]


def _renderings(text: str, forms: tuple[str, ...], language: str) -> list[str]:
    """Return the words that hold the first of the `forms` to occur at all."""
    for start, pattern in _patterns(forms, language):
        if start in text and (found := pattern.findall(text)):
            return [each if each.isalpha() else " ".join(tokens(each)).replace(" ' ", "'") for each in found]
    return []


@functools.lru_cache(1024)
def _patterns(forms: tuple[str, ...], language: str) -> list[tuple[str, regex.Pattern[str]]]:
    """Return each form's first token, which is quick to look for, and its pattern."""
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
    measure="consistency: higher is steadier",
    conditions=("sentence", "synonym"),
    paper=by_paper,
    audited=audited,
    cluster="word",
    cell=("template", "word"),
    is_the_papers=True,
)
