"""Tree-substitution fragments: connected pieces of a tree that keep all of a node's children, or none."""

import heapq
import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
from nltk import Tree

ROOTS = ("NP", "VP")
SMALLEST, TOP = 15, 100  # non-terminals, and fragments kept of each root


def brackets(fragment: Tree) -> str:
    """Write a fragment as (NP (DT) (NN))."""
    return f"({' '.join([fragment.label(), *map(brackets, fragment)])})"


def size(fragment: Tree) -> int:
    """Count a fragment's nodes."""
    return 1 + sum(map(size, fragment))


def matches(fragment: Tree, tree: Tree | str) -> bool:
    """Whether `tree` starts with `fragment`."""
    if isinstance(tree, str) or fragment.label() != tree.label():
        return False
    return not len(fragment) or (len(fragment) == len(tree) and all(map(matches, fragment, tree)))


def rules(fragment: Tree) -> set[str]:
    """Return the grammar rules that a fragment uses."""
    return {str(rule) for rule in fragment.productions() if len(rule)}


class Treebank:
    """The trees' nodes in arrays, with the children of each side by side."""

    def __init__(self, trees: Iterable[Tree]) -> None:
        numbers: dict[tuple[str, ...], int] = {}
        productions, first = [], []
        nodes = [tree for tree in trees if tree]
        for node in nodes:  # which grows
            first.append(len(nodes))
            children = [] if isinstance(node[0], str) else list(node)
            key = (node.label(), *(child.label() for child in children))
            productions.append(numbers.setdefault(key, len(numbers)) if children else -1)
            nodes += children
        self.productions, self.first = np.array(productions, np.int32), np.array(first, np.int32)
        self.rules = list(numbers)

    def recurring(self, root: str, smallest: int = SMALLEST) -> Iterator[tuple[Tree, int]]:
        """Yield the fragments without words that recur, the most frequent first, each with its count.

        Comparing all pairs of trees is quadratic. But growing a fragment never makes it more frequent, so
        it is enough to keep growing the most frequent one. A fragment that always grows in the same way is
        left out for its larger self, as in Double-DOP (Sangati and Zuidema 2011).
        """
        rooted = [number for number, rule in enumerate(self.rules) if rule[0] == root]
        start = np.flatnonzero(np.isin(self.productions, rooted)).astype(np.int32)[:, None]
        queue: list[tuple[int, tuple[tuple[int, int], ...], np.ndarray]] = [(0, (), start)]
        while queue:
            _, steps, leaves = heapq.heappop(queue)  # `leaves` is (occurrences, the fragment's leaves)
            place = 0
            if steps:
                place, production = steps[-1]
                leaves = leaves[self.productions[leaves[:, place]] == production]
                children = np.arange(len(self.rules[production]) - 1, dtype=np.int32)
                below = self.first[leaves[:, [place]]] + children  # (occurrences, children)
                leaves = np.hstack([leaves[:, :place], below, leaves[:, place + 1 :]])
            found = self.productions[leaves]
            fixed = (found == found[:1]).all(0) & (found[:1] >= 0).all(0)
            # Leaves grow from left to right, so that each fragment is reached once.
            if fixed[:place].any():
                continue
            nodes = 1 + sum(len(self.rules[each]) - 1 for _, each in steps)
            if steps and nodes >= smallest and not fixed.any():
                yield self._fragment(root, steps), len(leaves)
            for at in range(place, leaves.shape[1]):
                for production, count in zip(*np.unique(found[:, at], return_counts=True), strict=True):
                    if production >= 0 and count > 1:
                        heapq.heappush(queue, (-int(count), (*steps, (at, int(production))), leaves))

    def _fragment(self, root: str, steps: Sequence[tuple[int, int]]) -> Tree:
        leaves = [fragment := Tree(root, [])]
        for place, production in steps:
            leaves[place].extend(Tree(label, []) for label in self.rules[production][1:])
            leaves[place : place + 1] = list(leaves[place])
        return fragment

    def ranked(self, smallest: int = SMALLEST, top: int = TOP) -> pd.DataFrame:
        """Return the `top` fragments of each root: `root rank count nodes fragment`."""
        rows = [
            (root, rank, count, size(fragment), brackets(fragment))
            for root in ROOTS
            for rank, (fragment, count) in enumerate(itertools.islice(self.recurring(root, smallest), top), 1)
        ]
        return pd.DataFrame(rows, columns=["root", "rank", "count", "nodes", "fragment"])


def diverse(candidates: Sequence[Tree], count: int) -> list[Tree]:
    """Pick the first candidate, and then each time the one that shares the fewest rules with any chosen."""

    def likeness(fragment: Tree) -> float:
        own = rules(fragment)
        return max((len(own & other) / len(own | other) for other in map(rules, chosen)), default=0)

    chosen: list[Tree] = []
    while len(chosen) < count and (left := [each for each in candidates if each not in chosen]):
        chosen.append(min(left, key=likeness))
    return chosen
