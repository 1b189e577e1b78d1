"""The released check on a file of translations, which `evaluation.damage` has replaced."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from paradox.text.sentences import words

_SAMPLE = 3000  # lines
_FEWEST_LINES = 150
_LEAST_DICE = 0.3
_MOST_UNMATCHED = 0.25  # share of the text


def seem_unrelated(english: Sequence[str], translations: Sequence[str]) -> bool:
    """Whether the lines fail to follow the English, as those made for another seed do.

    In a translation, a common English word has some word that mostly comes with it, by Dice's coefficient.
    For another seed, the synonyms and idioms still have theirs, but the words drawn at random do not.
    """
    if len(english) < _FEWEST_LINES or len(set(translations)) < len(english) / 4:  # which has its own warning
        return False
    step = math.ceil(len(english) / _SAMPLE)
    sides = [list(map(_stems, side[::step])) for side in (english, translations)]
    source, target = (Counter(word for line in side for word in line) for side in sides)
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for first, second in zip(*sides, strict=True):
        for word in first:
            if 8 <= source[word] <= len(sides[0]) / 5:
                together[word].update(second)
    unmatched = 0
    for word, partners in together.items():
        dice = (2 * count / (source[word] + target[other]) for other, count in partners.items())
        if max(dice, default=0) < _LEAST_DICE:
            unmatched += source[word]
    return unmatched > _MOST_UNMATCHED * sum(source[word] for word in together)


def _stems(line: str) -> set[str]:
    return {word[:5] for word in words(line[:500])}
