"""Ridge regression with an intercept, on sparse features that can far outnumber the rows."""

import functools
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

LARGEST_DIRECT = 7000  # rows or features. Beyond it, conjugate gradients need less memory than a Gram matrix
_BLOCK = 2**24  # numbers in a temporary array
_SKETCH = 16  # random directions of the targets, which suffice to choose the ridge
_STEP = 10**0.5


@dataclass
class Design:
    """The product of `counts` (rows, bindings) and `features` (bindings, features), which stay apart."""

    counts: sparse.csr_array
    features: sparse.csr_array

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, features)"""
        return self.counts.shape[0], self.features.shape[1]

    @property
    def is_wide(self) -> bool:
        """Whether there are more features than rows, so that the dual problem is the smaller."""
        return self.shape[1] > self.shape[0]

    def rows(self, chosen: np.ndarray | slice) -> "Design":
        """Return the design of some rows."""
        return Design(self.counts[chosen], self.features)

    @functools.cached_property
    def mean(self) -> np.ndarray:
        """The mean row: (features,)."""
        return self.features.T @ (self.counts.sum(0, dtype=float) / self.shape[0])

    def times(self, weights: np.ndarray) -> np.ndarray:
        """Multiply by `weights` (features, targets), which gives (rows, targets)."""
        return self.counts @ (self.features @ weights)

    def against(self, targets: np.ndarray) -> np.ndarray:
        """Multiply the transpose by `targets` (rows, targets), which gives (features, targets)."""
        return self.features.T @ (self.counts.T @ targets)

    def blocks(self, columns: int) -> Iterator[slice]:
        """Split that many columns of targets into blocks whose temporary arrays stay small."""
        width = max(1, _BLOCK // max(*self.counts.shape, self.shape[1]))
        return (slice(at, at + width) for at in range(0, columns, width))

    @functools.cached_property
    def gram(self) -> np.ndarray:
        """The Gram matrix of the centred features, or of the centred rows where those are fewer."""
        counts = self.counts.astype(float)
        if self.is_wide:
            whole = (counts @ self.features).tocsc()
            step = max(1, _BLOCK // self.shape[0])
            gram = _summed(whole[:, at : at + step].T for at in range(0, self.shape[1], step))
            return gram - gram.mean(0) - gram.mean(1, keepdims=True) + gram.mean()
        step = max(1, _BLOCK // self.shape[1])
        gram = _summed(counts[at : at + step] @ self.features for at in range(0, self.shape[0], step))
        return gram - self.shape[0] * np.outer(self.mean, self.mean)


def _summed(parts: Iterator[sparse.csr_array]) -> np.ndarray:
    return functools.reduce(operator.iadd, map(_square, parts))


def _square(part: sparse.csr_array) -> np.ndarray:
    if part.nnz < 0.03 * np.prod(part.shape) or part.nnz < 10 * part.shape[0]:
        return (part.T @ part).toarray()
    return (dense := part.toarray()).T @ dense


@dataclass(frozen=True)
class Solution:
    """A fitted regression."""

    design: Design
    coefficients: np.ndarray  # one row per feature or, for a wide design, one row per training row
    mean: np.ndarray

    def weights(self, columns: slice = slice(None)) -> np.ndarray:
        """Return (features, targets), for those `columns` of the targets."""
        part = np.ascontiguousarray(self.coefficients[:, columns])
        return self.design.against(part) if self.design.is_wide else part

    def predict(self, design: Design) -> np.ndarray:
        """Return (rows, targets) for the rows of `design`."""
        found = np.empty((design.shape[0], len(self.mean)), self.mean.dtype)
        larger = max(design, self.design, key=lambda each: max(each.counts.shape))
        for block in larger.blocks(len(self.mean)):
            weights = self.weights(block)
            found[:, block] = design.times(weights) + (self.mean[block] - self.design.mean @ weights)
        return found


def solve(design: Design, targets: np.ndarray, ridge: float) -> Solution:
    """Fit `targets` (rows, targets) with that ridge."""
    mean, size = targets.mean(0, dtype=float), min(design.shape)
    if direct := size <= LARGEST_DIRECT:
        matrix = design.gram.copy()
        matrix[np.diag_indices(size)] += max(ridge, 1e-11 * matrix.diagonal().max(initial=0), 1e-300)
        factor = linalg.cho_factor(matrix.T, overwrite_a=True, check_finite=False)
    found = np.empty((size, targets.shape[1]), float if direct else np.float32)
    for block in design.blocks(targets.shape[1]):
        centred = (targets[:, block] - mean[block]).astype(found.dtype, copy=False)
        right = centred if design.is_wide else design.against(centred)
        if direct:
            found[:, block] = linalg.cho_solve(factor, right, check_finite=False)
        else:
            found[:, block] = _iterate(design, right, ridge)
    if design.is_wide:  # rounding leaves a constant, which nothing in the centred system holds down
        found -= found.mean(0, dtype=float)
    return Solution(design, found, mean.astype(targets.dtype))


def _iterate(design: Design, right: np.ndarray, ridge: float) -> np.ndarray:
    def centred(rows: np.ndarray) -> np.ndarray:
        return rows - rows.mean(0, dtype=float).astype(rows.dtype)

    if design.is_wide:
        return conjugate_gradients(lambda x: centred(design.times(design.against(x))) + ridge * x, right)
    diagonal = design.features.power(2).T @ design.counts.power(2).sum(0) + ridge
    scale = (1 / diagonal[:, None]).astype(np.float32)
    return conjugate_gradients(lambda x: design.against(centred(design.times(x))) + ridge * x, right, scale)


def conjugate_gradients(
    times: Callable[[np.ndarray], np.ndarray],
    right: np.ndarray,
    scale: np.ndarray | int = 1,
    rounds: int = 300,
) -> np.ndarray:
    """Solve times(x) = `right` for all its columns at once, as SciPy does not. `scale` preconditions."""
    found, residual = np.zeros_like(right), right.copy()
    direction = residual * scale
    size = start = np.einsum("ij,ij->j", residual, direction)
    for _ in range(rounds):
        if size.sum() <= 1e-7 * start.sum():
            break
        moved = times(direction)
        step = size / np.maximum(np.einsum("ij,ij->j", direction, moved), 1e-30)
        found += step * direction
        residual -= step * moved
        scaled = residual * scale
        size, before = np.einsum("ij,ij->j", residual, scaled), size
        direction = scaled + size / np.maximum(before, 1e-30) * direction
    return found


def choose(design: Design, targets: np.ndarray, seed: int) -> float:
    """Find the ridge with the least error on a fifth of the rows or, if they are few, on each fifth."""
    unit = float(design.features.power(2).sum()) / max(1, design.features.shape[0]) or 1.0
    if len(targets) < 10:
        return 1e-6 * unit
    random = np.random.default_rng(seed)
    if targets.shape[1] > _SKETCH:
        directions = linalg.orth(random.standard_normal((targets.shape[1], _SKETCH)))
        targets = targets @ directions.astype(targets.dtype)
    fifths = random.permutation(len(targets)) % 5
    held_out = [fifths == fifth for fifth in range(5 if len(targets) < 2000 else 1)]
    folds = [(design.rows(~rows), targets[~rows], design.rows(rows), targets[rows]) for rows in held_out]

    @functools.cache
    def error(power: int) -> float:
        residuals = (solve(x, y, unit * _STEP**power).predict(new) - wanted for x, y, new, wanted in folds)
        return sum(float(np.square(each).sum()) for each in residuals)

    power, direction = 0, -1 if error(-1) < error(0) else 1
    while abs(power) < 18 and error(power + direction) < (1 - 1e-4) * error(power):
        power += direction
    if direction < 0 and min(design.shape) <= LARGEST_DIRECT and error(-18) <= 1.001 * error(power):
        power = -18  # where no ridge does as well, exact structure is fitted exactly
    return unit * _STEP**power
