"""Role-diagnostic analogies: a − b = c − d holds for some role schemes, and tells them from the others."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from paradox.representations.roles import valid_under

# Four trees each. A letter stands for a word of that class, and its digit tells two of a class apart.
FRAMES: list[list[Any]] = [
    [("P1", ("V1", "A1")), ("P1", "V1"), ("P2", ("V2", "A1")), ("P2", "V2")],
    [("A1", ("P1", "V1")), ("P1", "V1"), ("A1", ("P2", "V2")), ("P2", "V2")],
    [(("D1", "N1"), ("T1", "N2")), (("D1", "N1"), ("T2", "N2")),
     ("P1", ("T1", ("D1", "N3"))), ("P1", ("T2", ("D1", "N3")))],
    [(("D1", "N1"), ("T1", "N2")), (("D1", "N1"), ("T2", "N2")),
     ("P1", ("A1", ("T1", "N2"))), ("P1", ("A1", ("T2", "N2")))],
    [("N1", ("T1", "N2")), ("N1", ("T1", "N3")), ("N2", ("T1", "N1")), ("N3", ("T1", "N1"))],
    [("P1", ("T1", "N1")), ("P1", ("T2", "N1")), ("P2", ("T1", "N2")), ("P2", ("T2", "N2"))],
]  # fmt: skip
WORDS = {
    "P": ["i", "we", "you", "they"],
    "V": ["walk", "sleep", "work", "sing", "wait", "play"],
    "T": ["watch", "follow", "like", "help", "find", "hear"],
    "A": ["often", "sometimes", "now", "usually"],
    "D": ["the", "some", "these", "two"],
    "N": ["dogs", "children", "women", "men", "horses", "people"],
}


def generate(each: int, seed: int = 1, words: Mapping[str, Sequence[Any]] = WORDS) -> pd.DataFrame:
    """Draw `each` analogies a frame: the trees `a b c d`, and the schemes that they are `valid` under."""
    random, rows = Random(seed), []

    def fill(node: Any, drawn: dict[str, list[Any]]) -> Any:
        if isinstance(node, str):
            return drawn[node[0]][int(node[1]) - 1]
        return tuple(fill(child, drawn) for child in node)

    for frame in FRAMES * each:
        drawn = {kind: random.sample(choices, 3) for kind, choices in words.items()}
        trees = [fill(tree, drawn) for tree in frame]
        rows.append((*trees, " ".join(valid_under(*trees))))
    return pd.DataFrame(rows, columns=[*"abcd", "valid"])


def residuals(
    analogies: pd.DataFrame, encode: Callable[[list[Any]], np.ndarray], seed: int = 1
) -> np.ndarray:
    """Return the length of each a − b − c + d, as a share of its mean for four of these trees at random."""
    vectors = encode(list(analogies[[*"abcd"]].to_numpy().ravel()))  # (4 × analogies, dimensions)

    def lengths(rows: np.ndarray) -> np.ndarray:
        return np.linalg.norm(np.array([1, -1, -1, 1]) @ rows.reshape(len(analogies), 4, -1), axis=1)

    return lengths(vectors) / lengths(np.random.default_rng(seed).permutation(vectors)).mean()
