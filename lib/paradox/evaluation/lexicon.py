"""Which words come together in sources and outputs. It is learnt from the lines themselves."""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from paradox.text.sentences import words

FEWEST_USES = 8  # of a word, for its partner to be no accident
LEAST_DICE = 0.5
MOST_CERTAIN = 0.98
Line = frozenset[str]


@functools.lru_cache(2**15)
def stems(text: str) -> Line:
    """Return the beginnings of a line's words, so that most inflections count as one."""
    return frozenset([word[:5] for word in words(text[:500])])


@dataclass(frozen=True)
class Lexicon:
    """For each word of one side that has a partner on the other: that, and the surprise if it is absent."""

    partners: dict[str, tuple[str, float]]
    fit: float  # the words' mean Dice coefficient with their best partner, or 1 if too few recur to tell

    @classmethod
    def learn(cls, givens: Sequence[Line], others: Sequence[Line]) -> "Lexicon":
        """Find the partner in `others` of each word that recurs in `givens`, and is not everywhere."""
        (names, given), (other_names, other) = _incidence(givens), _incidence(others)
        uses, other_uses = given.sum(0), other.sum(0)
        recurring = np.flatnonzero((uses >= FEWEST_USES) & (uses <= len(givens) / 3))
        together = (given[:, recurring].T @ other).tocsr().sorted_indices()  # (recurring words, other words)
        partners, total = {}, 0.0
        for word, (start, end) in zip(recurring, itertools.pairwise(together.indptr), strict=True):
            if start == end:
                continue
            candidates, counts = together.indices[start:end], together.data[start:end]
            dices = 2 * counts / (uses[word] + other_uses[candidates])
            best = dices.argmax()
            total += dices[best] * uses[word]
            if dices[best] >= LEAST_DICE:
                chance = min(counts[best] / uses[word], MOST_CERTAIN)
                partners[names[word]] = other_names[candidates[best]], -math.log(1 - chance)
        return cls(partners, total / uses[recurring].sum() if len(recurring) >= 10 else 1)

    def surprise(self, given: Line, other: Line) -> tuple[float, float]:
        """Return the surprise, in nats, at the partners that `other` lacks, and if it lacked them all."""
        expected: dict[str, float] = {}
        for partner, nats in (self.partners[word] for word in given if word in self.partners):
            expected[partner] = max(nats, expected.get(partner, 0))
        return sum(nats for partner, nats in expected.items() if partner not in other), sum(expected.values())


def _incidence(lines: Sequence[Line]) -> tuple[np.ndarray, sparse.csr_array]:
    """Return the words in alphabetical order, and a matrix (lines, words) of which line has which."""
    columns, names = pd.factorize(np.array([word for line in lines for word in line], object), sort=True)
    starts = np.cumsum([0, *map(len, lines)])
    return names, sparse.csr_array((np.ones(len(columns)), columns, starts), (len(lines), len(names)))
