"""The audited rule for one changed word: its own words differ, and nothing else is lost or gained."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from paradox import languages
from paradox.languages import Language
from paradox.scoring.base import CONSISTENT, Output, Verdict
from paradox.scoring.pairs import MORE_DIFFERS, ONLY_UNKNOWN
from paradox.text.sentences import words
from paradox.text.words import UNKNOWN, differing, folded, is_unspaced, is_word, tokens

FARTHEST_ARTICLE = 3  # tokens before its noun, as in "het hele oude huis"
_JOINERS = ("-", "'", "’")  # within a word
_MARK = "UNK"  # any unknown-word mark, as one token
# A preposition and an article in one word, which the paper's lists do not normalise.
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
        first, second = map(output.language.normalised, output.of_pair(item))
        return verdict._replace(compared=(first, second, 1))
    return verdict


def _verdict(item: Any, output: Output) -> Verdict:
    first, second = (tokens(UNKNOWN.sub(_MARK, text)) for text in output.of_pair(item))
    if first == second:
        return Verdict(None, "The translations are the same, so the change did not come through.")
    _, a, b, _ = differing(first, second)
    before, own, other, after = differing(_normalised(a, output.language), _normalised(b, output.language))
    if not own and not other and len(a) <= FARTHEST_ARTICLE:
        return Verdict(None, "Only an article differs, so the change did not come through.")
    articles = _articles(tuple(output.language.articles.items()))
    if len(before) > FARTHEST_ARTICLE or any(is_word(token) and token not in articles for token in after):
        return MORE_DIFFERS  # an article that is not the noun's
    verdict = _judge_words(_words(own), _words(other), first, item, output.language.code)
    if verdict.value and first.count(_MARK) > a.count(_MARK):
        return ONLY_UNKNOWN
    return verdict


class _Stretch(NamedTuple):
    """The words that only one of the two translations has."""

    words: list[str]
    english: list[str | None]  # for each, the word of the source that it translates, if the glossary tells
    changed: Counter[str]  # the English words that only this translation's source has

    @property
    def is_long(self) -> bool:
        """Whether it has more words than were changed in the English."""
        return len(self.words) > max(self.changed.total(), 1)


def _judge_words(own: list[str], other: list[str], whole: list[str], item: Any, language: str) -> Verdict:
    """Judge the stretch of words that only the first translation has, and that of the second.

    `whole` is all of the first translation.
    """
    if not all(map(is_word, own + other)) or set(own) & set(other):
        return MORE_DIFFERS  # punctuation differs, or two places do
    if any(map(is_unspaced, own + other)):
        return UNCLEAR
    source, variant = Counter(_stems(item.source)), Counter(_stems(item.variant))
    first = _Stretch(own, [_english_of(word, set(source), language) for word in own], source - variant)
    second = _Stretch(other, [_english_of(word, set(variant), language) for word in other], variant - source)
    changed = first.changed + second.changed
    # English words that did not change, and whose translation differs all the same.
    unchanged = [each for each in first.english + second.english if each and each not in changed]

    if second.changed and not first.changed:
        return _judge_addition(first, second, unchanged)
    if first.changed and not second.changed:
        return _judge_addition(second, first, unchanged)
    if not own or not other:
        return Verdict(False, "One translation has no word for the changed word.")
    if first.is_long or second.is_long:
        return _ANOTHER_WORD if unchanged else _judge_long(first, second)
    if not unchanged or any(each in changed for each in first.english + second.english):
        return CONSISTENT
    # The word that differs may be a mistranslation of the changed word, which passes. It cannot be one if
    # both wordings translate one other word, or if the changed word has its translation elsewhere.
    is_one_other_word = len(unchanged) == len(own + other) and len(set(unchanged)) == 1
    elsewhere = {_english_of(word, set(source), language) for word in whole if word not in own}
    return _ANOTHER_WORD if is_one_other_word or elsewhere & set(first.changed) else CONSISTENT


def _judge_addition(without: _Stretch, added: _Stretch, unchanged: list[str]) -> Verdict:
    """Judge a pair in which one source has a further word, such as "not"."""
    if not without.words:
        return MORE_DIFFERS if added.is_long or unchanged else CONSISTENT
    if len(without.words) == len(added.words) == 1:  # the addition may be an affix, as in "een" and "geen"
        return CONSISTENT if without.words[0] in added.words[0] and not unchanged else UNCLEAR
    return MORE_DIFFERS


def _judge_long(first: _Stretch, second: _Stretch) -> Verdict:
    """Judge a pair in which several words stand for one. It passes only if the glossary knows them all."""
    if all(None not in each.english for each in (first, second) if each.is_long):
        return CONSISTENT
    return MORE_DIFFERS if first.is_long and second.is_long else UNCLEAR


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


def _normalised(stretch: Sequence[str], language: Language) -> list[str]:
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
    """Keep only the first part of a word with a hyphen or an apostrophe, so that the word counts once."""
    joiners = {place for place, token in enumerate(stretch) if token in _JOINERS}
    dropped = joiners | {place + 1 for place in joiners if place > 0}
    return [token for place, token in enumerate(stretch) if place not in dropped]
