"""The digit sequences of McCoy et al. (2019), their tasks and trees, and a trained network to look into."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from scipy.special import expit

Digits = tuple[int, ...]
LONGEST = 6


def _interleave(digits: Digits) -> Digits:
    """Take digits from the left and the right in turn."""
    return tuple(digits[i // 2] if i % 2 == 0 else digits[-1 - i // 2] for i in range(len(digits)))


TASKS: dict[str, Callable[[Digits], Digits]] = {
    "autoencode": lambda digits: digits,
    "reverse": lambda digits: digits[::-1],
    "sort": lambda digits: tuple(sorted(digits)),
    "interleave": _interleave,
}
WEIGHTS = Path(__file__).with_name("digit-networks.npz")


@functools.cache
def splits() -> tuple[list[Digits], list[Digits], list[Digits]]:
    """Return 40,000 distinct sequences to train on, 5,000 to validate and 5,000 to test."""
    random = Random(1)
    found: dict[Digits, None] = {}
    while len(found) < 50_000:
        found[tuple(random.randrange(10) for _ in range(random.randint(1, LONGEST)))] = None
    sequences = list(found)
    random.shuffle(sequences)
    return sequences[:40_000], sequences[40_000:45_000], sequences[45_000:]


def tree(digits: Sequence[int], leaves: Sequence[Any] | None = None) -> Any:
    """Return nested pairs. The smallest digit but the last joins its right neighbour, and takes its value."""
    values, nodes = list(digits), list(digits if leaves is None else leaves)
    while len(nodes) > 1:
        at = values.index(min(values[:-1]))
        nodes[at : at + 2] = [(nodes[at], nodes[at + 1])]
        del values[at]
    return nodes[0]


class Network:
    """The study's left-to-right GRU encoder and decoder for a task, with seed 1."""

    def __init__(self, task: str) -> None:
        with np.load(WEIGHTS) as stored:
            names = [name for name in stored.files if name.startswith(f"{task} ")]
            self.weights = {name.partition(" ")[2]: stored[name].astype(np.float32) for name in names}

    def encode(self, sequences: Sequence[Digits]) -> np.ndarray:
        """Read each sequence into one vector: (sequences, 60)."""
        inputs = self._affine("encoder.0.input", self.weights["embedding"])  # (10 digits, 3 × 60)
        states = np.zeros((len(sequences), 60), np.float32)
        for place in range(max(map(len, sequences))):
            rows = [row for row, digits in enumerate(sequences) if len(digits) > place]
            digits = [sequences[row][place] for row in rows]
            states[rows] = self._step("encoder.0", inputs[digits], states[rows])
        return states

    def decode(self, vectors: np.ndarray, lengths: Sequence[int]) -> list[Digits]:
        """Write out `vectors` (sequences, 60) as digit sequences of those `lengths`."""
        states, outputs = np.maximum(vectors, 0), []
        for _ in range(max(lengths)):
            states = self._step("decoder.0", self.weights["decoder.0.input.bias"], states)
            outputs.append(self._affine("output", states).argmax(1))
        rows = np.transpose(outputs).tolist()  # (sequences, longest)
        return [tuple(row[:length]) for row, length in zip(rows, lengths, strict=True)]

    def _affine(self, name: str, x: np.ndarray) -> np.ndarray:
        return x @ self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def _step(self, cell: str, inputs: np.ndarray, states: np.ndarray) -> np.ndarray:
        """Take one step of a GRU, from `inputs` (sequences, 3 × 60) and `states` (sequences, 60)."""
        given, own = np.split(inputs, 3, axis=1), np.split(self._affine(f"{cell}.state", states), 3, axis=1)
        reset, update = expit(given[0] + own[0]), expit(given[1] + own[1])
        return update * states + (1 - update) * np.tanh(given[2] + reset * own[2])
