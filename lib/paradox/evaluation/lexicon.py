"""Which words come together in sources and outputs. It is learnt from the lines themselves."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from paradox.text.sentences import words

FEWEST_USES = 8  # of a word, for its partner to be no accident
LEAST_DICE = 0.5
MOST_CERTAIN = 0.98
Line = set[str]


def stems(text: str) -> Line:
    """Return the beginnings of a line's words, so that most inflections count as one."""
    return {word[:5] for word in words(text[:500])}


@dataclass(frozen=True)
class Lexicon:
    """For each word of one side that has a partner on the other: that, and the surprise if it is absent."""

    partners: dict[str, tuple[str, float]]
    fit: float  # the words' mean Dice coefficient with their best partner, or 1 if too few recur to tell

    @classmethod
    def learn(cls, givens: Sequence[Line], others: Sequence[Line]) -> "Lexicon":
        """Find the partner in `others` of each word that recurs in `givens`, and is not everywhere."""
        uses, other_uses = (Counter(word for line in side for word in line) for side in (givens, others))
        together: dict[str, Counter[str]] = defaultdict(Counter)
        for given, other in zip(givens, others, strict=True):
            for word in given:
                if FEWEST_USES <= uses[word] <= len(givens) / 3:
                    together[word].update(other)
        partners, total = {}, 0.0
        for word, counts in together.items():
            dices = ((2 * count / (uses[word] + other_uses[other]), other) for other, count in counts.items())
            dice, partner = max(dices, default=(0, ""))
            total += dice * uses[word]
            if dice >= LEAST_DICE:
                chance = min(counts[partner] / uses[word], MOST_CERTAIN)
                partners[word] = partner, -math.log(1 - chance)
        return cls(partners, total / sum(uses[word] for word in together) if len(together) >= 10 else 1)

    def surprise(self, given: Line, other: Line) -> tuple[float, float]:
        """Return the surprise, in nats, at the partners that `other` lacks, and if it lacked them all."""
        expected: dict[str, float] = {}
        for partner, nats in (self.partners[word] for word in given if word in self.partners):
            expected[partner] = max(nats, expected.get(partner, 0))
        return sum(nats for partner, nats in expected.items() if partner not in other), sum(expected.values())
