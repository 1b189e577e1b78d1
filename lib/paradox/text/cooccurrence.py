"""Which words of a parallel text come together, as a sign that they translate each other."""

import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from paradox.text.sentences import words

FEWEST_USES = 8  # of a word, for its partner to be no accident
LEAST_DICE = 0.5
MOST_CERTAIN = 0.98

Line = frozenset[str]


class Cooccurrence:
    """Counts the words of some sentence pairs. A sentence is given as its words."""

    def __init__(self, sources: Iterable[Iterable[str]], targets: Iterable[Iterable[str]]) -> None:
        lines = [set(line) for line in itertools.chain(sources, targets)]
        columns, self.words = pd.factorize(np.fromiter(itertools.chain(*lines), object), sort=True)
        starts = np.cumsum([0, *map(len, lines)])
        has_word = sparse.csr_array(
            (np.ones(len(columns), np.float32), columns, starts), (len(lines), len(self.words))
        )
        pairs = len(lines) // 2
        self.source, self.target = has_word[:pairs], has_word[pairs:]  # (pairs, words) each
        self.source_uses, self.target_uses = self.source.sum(0), self.target.sum(0)
        self.together = (self.source.T @ self.target).tocoo()  # (source words, target words)
        uses = self.source_uses[self.together.row] + self.target_uses[self.together.col]
        self.dice = 2 * self.together.data / uses  # the Dice coefficient of each entry of `together`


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
        found = Cooccurrence(givens, others)
        uses, together = found.source_uses.astype(float), found.together
        recurs = (uses >= FEWEST_USES) & (uses <= len(givens) / 3)
        entries = np.flatnonzero(recurs[together.row])
        best_last = entries[np.lexsort((-together.col[entries], found.dice[entries]))]
        partners, total = {}, 0.0
        for word, best in dict(zip(together.row[best_last].tolist(), best_last, strict=True)).items():
            total += found.dice[best] * uses[word]
            if found.dice[best] >= LEAST_DICE:
                chance = min(together.data[best] / uses[word], MOST_CERTAIN)
                partners[found.words[word]] = found.words[together.col[best]], -math.log(1 - chance)
        return cls(partners, total / uses[recurs].sum() if recurs.sum() >= 10 else 1)

    def surprise(self, given: Line, other: Line) -> tuple[float, float]:
        """Return the surprise, in nats, at the partners that `other` lacks, and if it lacked them all."""
        expected: dict[str, float] = {}
        for partner, nats in (self.partners[word] for word in given if word in self.partners):
            expected[partner] = max(nats, expected.get(partner, 0))
        return sum(nats for partner, nats in expected.items() if partner not in other), sum(expected.values())
