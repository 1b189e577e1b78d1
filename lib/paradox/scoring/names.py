"""Did a changed name come through, and did the rest stay? It may be inflected, or in another script."""

from typing import Any

import regex
from anyascii import anyascii
from rapidfuzz.distance import Indel

from paradox.scoring.base import CONSISTENT, Output, Verdict
from paradox.scoring.pairs import inconsistent, stretches
from paradox.text.words import UNKNOWN, differing, is_unspaced, tokens

ALIKE = 0.6  # of a name and a word, both in Latin letters, as a share of their letters
SHORTEST_STEM = 4  # letters, without a last vowel that an ending may replace
LONGEST_NAME = 6  # characters of a script without spaces
_KINDS_OF_CONSONANT = str.maketrans("cqgrzdbfv", "kkklstppp", "aeiouyhw'`")
UNCLEAR = Verdict(None, "It cannot be told which words answer to the change.")


def carried(item: Any, output: Output) -> Verdict:
    """Judge whether the new name is there, and the old one is not."""
    (old, new), (own, other) = _names(item), stretches(item, output)
    before, after = map(tokens, output.of_pair(item))
    if old in after and after.count(old) >= before.count(old):
        return Verdict(False, f"The old name, {old}, is there.")
    if new in after:
        return CONSISTENT
    if word := _word_for(new, other, own):
        # In its own script, a word that is only like the name may be another, unless both names inflect.
        is_inflected = _inflects(word, new) and old not in before
        return CONSISTENT if is_inflected or not _is_latin(word) else UNCLEAR
    added = [word for word in other if word not in own and word[0].isalpha()]
    may_be_the_name = [word for word in added if not (_is_latin(word) or word[0].islower())]
    if may_be_the_name or UNKNOWN.search(" ".join(other)):
        return UNCLEAR
    return Verdict(False, f"The name {new} is not there.")


def steady(item: Any, output: Output) -> Verdict:
    """Judge whether the translations are equal apart from the words of the name."""
    (old, new), (own, other) = _names(item), stretches(item, output)
    has_both = _word_for(old, own, other) and _word_for(new, other, own)
    if (has_both and len(own) == len(other) == 1) or (_is_one_name(own) and _is_one_name(other)):
        shares_a_character = len(own) > 2 and len(set(own) & set(other)) > 1  # so two places may differ
        return UNCLEAR if shares_a_character else CONSISTENT
    if not has_both and max(len(own), len(other)) <= 2:
        return UNCLEAR
    return inconsistent(item, output)


def _names(item: Any) -> tuple[str, str]:
    _, old, new, _ = differing(tokens(item.source), tokens(item.variant))
    return old[0], new[0]


def _word_for(name: str, own: list[str], other: list[str]) -> str | None:
    """Return the word that only the first stretch has, and that is much like `name`, in any script."""
    if _is_one_name(own):  # which in a script without spaces is several characters
        own = ["".join(own)]
    likeness = {}
    for word in own:
        if own.count(word) > other.count(word):
            parts = [anyascii(part).lower() for part in regex.split("['’-]", word) if not part[:1].islower()]
            likeness[word] = max((_likeness(name.lower(), part) for part in parts), default=0)
            if not _is_latin(word) and len(_sounds(name)) > 1 and _sounds(word) == _sounds(name):
                likeness[word] = 1
    return max((word for word in likeness if likeness[word] >= ALIKE), key=likeness.__getitem__, default=None)


def _likeness(name: str, word: str) -> float:
    return max(Indel.normalized_similarity(name, each) for each in (word, word[: len(name)]))


def _sounds(word: str) -> str:
    """Return a word's consonants, by kind. Michael, Майкла and マイケル all give "mkl"."""
    letters = regex.sub("dzh|zh", "j", anyascii(word).lower()).translate(_KINDS_OF_CONSONANT)
    return regex.sub(r"(.)\1+", r"\1", letters)


def _inflects(word: str, name: str) -> bool:
    """Whether `word` is `name` with an ending, as Johna and Laurę are."""
    stem = name[:-1] if name[-1] in "aeoy" and len(name) > SHORTEST_STEM else name
    return anyascii(word).startswith(stem)


def _is_latin(word: str) -> bool:
    return bool(regex.match(r"\p{Latin}", word))


def _is_one_name(stretch: list[str]) -> bool:
    """Whether a stretch could be a name, and nothing else."""
    if stretch and all(map(is_unspaced, stretch)):
        return len(stretch) <= LONGEST_NAME or bool(regex.fullmatch(r"[\p{Katakana}ー]+", "".join(stretch)))
    return len(stretch) == 1 and stretch[0][0].isalpha() and not stretch[0][0].islower()
