"""The audited rule for one changed word: its own words differ, and nothing else is lost or gained."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import Any

from paradox import languages
from paradox.languages import Language
from paradox.scoring.base import CONSISTENT, Output, Verdict
from paradox.scoring.pairs import MORE_DIFFERS, ONLY_UNKNOWN
from paradox.text.sentences import words
from paradox.text.words import UNKNOWN, differing, folded, is_unspaced, is_word, tokens

FARTHEST_ARTICLE = 3  # tokens before its noun, as in "het hele oude huis"
_JOINERS = ("-", "'", "’")  # within a word
_MARK = "UNK"  # any unknown-word mark, as one token
# A preposition and an article in one word, which the paper's lists do not level.
_CONTRACTIONS = {
    "de": {
        "am": "an dem",
        "beim": "bei dem",
        "im": "in dem",
        "vom": "von dem",
        "zum": "zu dem",
        "zur": "zu der",
    },
    "fr": {"au": "à le", "du": "de le"},
}
UNCLEAR = Verdict(None, "It cannot be told whether the words that differ are those of the changed word.")
_ANOTHER_WORD = Verdict(False, "A word differs that translates something else.")


def only_the_word_differs(item: Any, output: Output) -> Verdict:
    """Judge whether the change stayed with the changed word, and with what agrees with it in gender."""
    verdict = _verdict(item, output)
    if verdict.value is False:
        first, second = (
            output.language.levelled(output.translations[each]) for each in (item.source, item.variant)
        )
        return verdict._replace(compared=(first, second, 1))
    return verdict


def _verdict(item: Any, output: Output) -> Verdict:
    first, second = (
        tokens(UNKNOWN.sub(_MARK, output.translations[each])) for each in (item.source, item.variant)
    )
    if first == second:
        return Verdict(None, "The translations are the same, so the change did not come through.")
    _, a, b, _ = differing(first, second)
    before, own, other, after = differing(_levelled(a, output.language), _levelled(b, output.language))
    if not own and not other and len(a) <= FARTHEST_ARTICLE:
        return Verdict(None, "Only an article differs, so the change did not come through.")
    articles = _articles(tuple(output.language.articles.items()))
    if len(before) > FARTHEST_ARTICLE or any(is_word(token) and token not in articles for token in after):
        return MORE_DIFFERS  # an article that is not the noun's
    verdict = _judge_words(_words(own), _words(other), first, item, output.language.code)
    if verdict.value and first.count(_MARK) > a.count(_MARK):
        return ONLY_UNKNOWN
    return verdict


def _judge_words(own: list[str], other: list[str], whole: list[str], item: Any, language: str) -> Verdict:
    """Judge the stretch of words that only the first translation has, and that of the second.

    `whole` is all of the first translation.
    """
    if not all(map(is_word, own + other)) or set(own) & set(other):
        return MORE_DIFFERS  # punctuation differs, or two places do
    if any(map(is_unspaced, own + other)):
        return UNCLEAR
    source, variant = Counter(_stems(item.source)), Counter(_stems(item.variant))
    lost, gained, kept = source - variant, variant - source, source & variant
    english = [_english_of(word, {*kept, *lost}, language) for word in own]
    english += [_english_of(word, {*kept, *gained}, language) for word in other]
    elsewhere = [each for each in english if each in kept and each not in lost + gained]

    if bool(lost) != bool(gained):  # a word was added, such as "not"
        fewer, more = (own, other) if gained else (other, own)
        if not fewer:
            return CONSISTENT if len(more) <= (lost + gained).total() and not elsewhere else MORE_DIFFERS
        if len(fewer) == len(more) == 1:  # the addition may be an affix, as in "een" and "geen"
            return CONSISTENT if fewer[0] in more[0] and not elsewhere else UNCLEAR
        return MORE_DIFFERS
    if not own or not other:
        return Verdict(False, "One translation has no word for the changed word.")
    are_more = len(own) > max(lost.total(), 1), len(other) > max(gained.total(), 1)
    if not any(are_more):
        if not elsewhere or any(each in lost + gained for each in english):
            return CONSISTENT
        # It may be a mistranslation of the changed word, unless that has its word in the part that stayed.
        stayed = {_english_of(word, {*kept, *lost}, language) for word in whole if word not in own}
        is_one_word = len(elsewhere) == len(english) and len(set(elsewhere)) == 1
        return _ANOTHER_WORD if is_one_word or stayed & set(lost) else CONSISTENT
    if elsewhere:
        return _ANOTHER_WORD
    of_each = english[: len(own)], english[len(own) :]
    if not any(is_more and None in found for is_more, found in zip(are_more, of_each, strict=True)):
        return CONSISTENT
    return MORE_DIFFERS if all(are_more) else UNCLEAR


def _stems(english: str) -> list[str]:
    """Return the English words but the articles, without the s of a plural or a verb."""
    found = (word for word in words(english) if word not in ("the", "a", "an"))
    return [word.removesuffix("s") if len(word) > 3 else word for word in found]


def _english_of(word: str, candidates: set[str], language: str) -> str | None:
    """Return the one of the `candidates` that `word` translates, if the language's glossary tells."""
    glossed = candidates.intersection(_stems(_glosses(language).get(folded(word, language), "")))
    return glossed.pop() if len(glossed) == 1 else None


@functools.cache
def _glosses(language: str) -> dict[str, str]:
    return languages.load(language).glosses if language in languages.BUILT_IN else {}


def _levelled(stretch: Sequence[str], language: Language) -> list[str]:
    """Give all articles one gender, and lower case."""
    contractions, articles = _CONTRACTIONS.get(language.code, {}), _articles(tuple(language.articles.items()))
    text = " ".join(stretch).replace(" ' ", "' ").replace(" ’ ", "' ")
    whole = " ".join(contractions.get(token.lower(), token) for token in text.split()).split()
    return tokens(" ".join(articles.get(token.lower(), token) for token in whole))


@functools.cache
def _articles(replacements: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """Return, for each article, the one that stands for all its genders."""
    single = {
        old.strip().casefold(): new.strip().casefold() for old, new in replacements if len(old.split()) == 1
    }
    return single | {new: new for new in single.values()}


def _words(stretch: list[str]) -> list[str]:
    """Of a word with a hyphen or an apostrophe, keep just the first part, so that it counts once."""
    inner = {place for place, token in enumerate(stretch) if token in _JOINERS}
    return [
        token
        for place, token in enumerate(stretch)
        if place not in inner and (place < 2 or place - 1 not in inner)
    ]
