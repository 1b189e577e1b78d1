"""Which words of a parallel text come together, as a sign that they translate each other."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse


class Cooccurrence:
    """Counts the words of two `sides`, each of which has its sentences in the order of the pairs."""

    def __init__(self, sides: Iterable[Iterable[Iterable[Any]]]) -> None:
        numbers: dict[Any, int] = {}
        rows = [
            [{numbers.setdefault(word, len(numbers)) for word in each} for each in side] for side in sides
        ]
        self.words = list(numbers)  # of both sides
        self.source, self.target = (_incidence(side, len(numbers)) for side in rows)  # (pairs, words) each
        self.together = (self.source.T @ self.target).tocoo()  # (source words, target words)
        uses = self.source.sum(0)[self.together.row] + self.target.sum(0)[self.together.col]
        self.dice = 2 * self.together.data / uses  # for each entry of `together`


def _incidence(rows: list[set[int]], width: int) -> sparse.csr_array:
    columns = np.fromiter((column for row in rows for column in row), dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), width))
