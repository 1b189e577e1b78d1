"""The checks that the audited rules share for pairs. An item without evidence never counts as a success."""

import functools
import re
from collections import Counter
from typing import Any

import regex

from paradox.scoring.base import CONSISTENT, Output, Rule, Verdict, is_copy
from paradox.text.sentences import unescape
from paradox.text.words import LETTER, UNKNOWN, differing, folded, is_word, tokens, unshared

LONGEST_NAME = 3  # words. A line this short may be a name, which is the same in both languages
NO_CONTENT = "A translation is empty, far too short, or untranslated."
MORE_DIFFERS = Verdict(False, "More differs than the words for what was changed.")
ONLY_UNKNOWN = Verdict(None, "The translations agree, but in an unknown-word mark.")
_SAME_WORDS = "The translations have the same words, so the change was lost."
_WORD = regex.compile(rf"(?V1){LETTER}+(?:[-'’:.,]{LETTER}+)*|\S\p{{M}}*")  # with any ending, as in 2015'te

KINDS = ("length", "wording", "order", "punctuation")  # from what a reader should look at first
LONG_STRETCH = 4  # words that one text has more than the other
_ASCII_WORD = re.compile(r"\w+")
_INNER_MARK = re.compile(r"(?<=\w)['’](?=\w)|(?<=\w) ['’] (?=\w{1,2}\b)|(?<=\d)[.,](?=\d)")


def judged(item: Any, output: Output, rule: Rule) -> Verdict:
    """Judge a pair by `rule`, if there is anything to compare."""
    source, variant = item.source, item.variant
    if source == variant:
        return Verdict(None, "The two sources are the same.")
    if output.has_no_content(source) or output.has_no_content(variant):
        if len(source.split()) <= LONGEST_NAME and is_copy(source, output.translations[source]):
            return Verdict(None, "The translation is its source, which may be a name.")
        return Verdict(False, NO_CONTENT)
    return rule(item, output)


def judged_by_its_part(item: Any, output: Output, rule: Rule) -> Verdict:
    """Judge by a `rule` that reads one part of the pair. Without content, it fails only if that part does."""
    verdict = judged(item, output, rule)
    if verdict.reason == NO_CONTENT and rule(item, output).value is not False:
        return Verdict(None, NO_CONTENT)
    return verdict


def stretches(item: Any, output: Output) -> tuple[list[str], list[str]]:
    """Return each translation's words, from the first that differs to the last."""
    first, second = map(_WORD.findall, output.of_pair(item))
    return differing(first, second)[1:3]


def inconsistent(item: Any, output: Output) -> Verdict:
    """Return the verdict on two translations that differ in more than the one word that was changed."""
    return MORE_DIFFERS._replace(compared=(*output.of_pair(item), 1))


def agree(first: str, second: str) -> Verdict:
    """Judge whether two texts are equal, however they are tokenised."""
    is_equal = first == second
    # Tokenising is slow, and can only remove spaces and escapes.
    if not is_equal and ("&" in first + second or "".join(first.split()) == "".join(second.split())):
        is_equal = tokens(first) == tokens(second)
    if not is_equal:
        return Verdict(False, "The translations should be the same, and they differ.")
    return ONLY_UNKNOWN if UNKNOWN.search(first) else CONSISTENT


def same(item: Any, output: Output) -> Verdict:
    """Judge whether the two translations are equal."""
    verdict = agree(*output.of_pair(item))
    if verdict.value and output.lacks_a_sentence(item.source):
        return Verdict(None, "The translations lack a sentence, which may be the one that changed.")
    return verdict


def differs(item: Any, output: Output) -> Verdict:
    """Judge whether the two translations differ in more than punctuation and case."""
    texts = [folded(text, output.language.code) for text in output.of_pair(item)]
    first, second = (list(filter(is_word, tokens(text))) for text in texts)
    return Verdict(False, _SAME_WORDS, compared=("", "", 0)) if first == second else CONSISTENT


def difference(first: str, second: str, changed: int = 0) -> str:
    """Return one of `KINDS`. Each text may have so many words of its own, for what was `changed` on purpose.

    Equal texts fail only where a change was lost, which counts under `length`.
    """
    return "length" if first == second else _kind(*unshared(first, second), changed)


@functools.lru_cache(2**14)
def _kind(first: str, second: str, changed: int) -> str:
    a, b = _words(first), _words(second)
    if a == b:
        return "punctuation"
    own, other = Counter(a) - Counter(b), Counter(b) - Counter(a)
    fewer, more = sorted([own.total(), other.total()])
    if more <= changed:
        if fewer < more:
            return "length"
        rests = [[word for word in each if word not in own + other] for each in (a, b)]
        return "punctuation" if rests[0] == rests[1] else "order"
    return "length" if fewer <= changed or more - fewer >= LONG_STRETCH else "wording"


def _words(text: str) -> list[str]:
    """Cut into words in lower case. An apostrophe, or a mark between digits, does not end one."""
    text = _INNER_MARK.sub("", unescape(text).casefold())
    return _ASCII_WORD.findall(text) if text.isascii() else list(filter(is_word, tokens(text)))
