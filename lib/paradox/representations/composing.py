"""Compose vectors along derivations, and find the primitives whose compositions lie nearest to given ones."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import linalg, optimize, sparse

from paradox.representations.inputs import leaves
from paradox.representations.ridge import conjugate_gradients

Parameters = list[np.ndarray]  # the primitives and, for linear composition, P, Q and the bias
LossAndGradients = tuple[float, Parameters]
Objective = Callable[[Parameters], LossAndGradients]
_L1_STAGES = [("l2", 0, 2000), ("l1", 0.3, 150), ("l1", 0.03, 150), ("l1", 0.001, 150)]  # ever less smooth
STARTS = 8  # random ones, for a linear composition
FINALISTS = 6
_MOST_PRIMITIVES = 3000  # for a pseudo-inverse


def _cosine(x: np.ndarray, y: np.ndarray, _: float) -> tuple[np.ndarray, np.ndarray]:
    lengths = np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-12)
    x, y = x / lengths, y / np.linalg.norm(y, axis=1, keepdims=True)
    cosines = np.einsum("ij,ij->i", x, y)
    return np.maximum(1 - cosines, 0), (cosines[:, None] * x - y) / lengths


def _l1(x: np.ndarray, y: np.ndarray, rounding: float) -> tuple[np.ndarray, np.ndarray]:
    sizes = np.hypot(x - y, rounding)
    return sizes.sum(1), (x - y) / np.maximum(sizes, 1e-300)


def _l2(x: np.ndarray, y: np.ndarray, _: float) -> tuple[np.ndarray, np.ndarray]:
    return np.square(x - y).sum(1), 2 * (x - y)


# From x and y (items, dimensions), each gives the distances (items,) and their gradients by x.
# The third argument rounds off the corner of L1.
DISTANCES = {"cosine": _cosine, "l1": _l1, "l2": _l2}


class Forest:
    """Derivations, over the given `primitives` or their own. One more number stands for all others."""

    def __init__(self, derivations: Sequence[Any], primitives: Sequence[Any] | None = None) -> None:
        self.leaves = [list(leaves(each, f"Derivation {n}")) for n, each in enumerate(derivations)]
        tokens = [token for row in self.leaves for _, token in row]
        self.primitives = list(dict.fromkeys(tokens) if primitives is None else primitives)
        self.index = {token: number for number, token in enumerate(self.primitives)}
        columns = [self.index.get(token, len(self.index)) for token in tokens]
        starts, shape = np.cumsum([0, *map(len, self.leaves)]), (len(self.leaves), len(self.index) + 1)
        counts = sparse.csr_array((np.ones(len(tokens)), columns, starts), shape)
        self.counts = counts[:, :-1]  # (items, primitives)

    @functools.cached_property
    def levels(self) -> tuple[list[np.ndarray], np.ndarray]:
        """The distinct inner nodes by height, as rows (node, left, right), and the roots."""
        heights = [0] * (len(self.index) + 1)
        nodes: dict[tuple[int, int], int] = {}
        roots = []
        for row in self.leaves:
            stack: list[int] = []
            for path, token in row:
                stack.append(self.index.get(token, len(self.index)))
                for _ in range(len(path) - len(path.rstrip("R"))):  # the nodes that this leaf completes
                    right, left = stack.pop(), stack.pop()
                    stack.append(nodes.setdefault((left, right), len(heights)))
                    if stack[-1] == len(heights):  # a node that no earlier derivation had
                        heights.append(1 + max(heights[left], heights[right]))
            roots.append(stack[0])
        table = np.array([(node, *pair) for pair, node in nodes.items()], int).reshape(-1, 3)
        own = np.array(heights)[table[:, 0]]
        return [table[own == height] for height in np.unique(own)], np.array(roots, int)

    def states(self, parameters: Parameters) -> np.ndarray:
        """Return the vector of every node, primitives first, under a linear composition."""
        primitives, left, right, bias = parameters
        states = np.zeros((len(primitives) + 1 + sum(map(len, self.levels[0])), *primitives.shape[1:]))
        states[: len(primitives)] = primitives
        for level in self.levels[0]:
            states[level[:, 0]] = states[level[:, 1]] @ left + states[level[:, 2]] @ right + bias
        return states

    def compose(self, parameters: Parameters) -> np.ndarray:
        """Return the vector of each derivation: by addition if `parameters` has only primitives."""
        if len(parameters) > 1:
            return self.states(parameters)[self.levels[1]]
        flat = parameters[0].reshape(len(parameters[0]), -1)
        return (self.counts @ flat).reshape(-1, *parameters[0].shape[1:])


def fit_addition(forest: Forest, vectors: np.ndarray, distance: str, _: np.random.Generator) -> Parameters:
    """Return the primitives whose sums lie nearest to `vectors`."""
    counts, targets = forest.counts, vectors.reshape(len(vectors), -1)
    least_squares = _least_squares(counts)
    if distance == "l2":
        found = least_squares(targets)
    elif distance == "l1":
        found = _least_deviations(counts, targets, least_squares)
    else:
        scale = 1 / np.sqrt(counts.sum(0))[:, None]  # evens out frequent and rare primitives

        def objective(parameters: Parameters) -> LossAndGradients:
            errors, gradients = _cosine(counts @ (scale * parameters[0]), targets, 0)
            return errors.sum(), [scale * (counts.T @ gradients)]

        # The authors' start, zero, has no gradient worth following.
        start = least_squares(targets / np.linalg.norm(targets, axis=1, keepdims=True))
        found = scale * _minimise(objective, [start / scale], 300, 1e-7)[0]
    return [found.reshape(-1, *vectors.shape[1:])]


def _least_squares(counts: sparse.csr_array) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function from targets (items, dimensions) to the best primitives (primitives, dimensions)."""
    if counts.shape[1] > _MOST_PRIMITIVES:
        scale = 1 / counts.power(2).sum(0)[:, None]
        return lambda y: conjugate_gradients(lambda x: counts.T @ (counts @ x), counts.T @ y, scale)
    inverse = linalg.pinvh((counts.T @ counts).toarray(), rtol=1e-11)
    return lambda y: inverse @ (counts.T @ y)


def _least_deviations(
    counts: sparse.csr_array, targets: np.ndarray, least_squares: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """Minimise L1 by ADMM (Boyd et al. 2011, section 6.1). Each round is the same least-squares problem."""
    best = found = least_squares(targets)
    residuals = counts @ found - targets
    lowest, threshold, dual = abs(residuals).sum(0), abs(residuals).mean(0), np.zeros_like(targets)
    for _ in range(10):  # a smaller threshold settles what a larger one found
        for _ in range(40):
            wanted = residuals + dual
            dual = np.clip(wanted, -threshold, threshold)
            found = least_squares(targets + wanted - 2 * dual)
            residuals = counts @ found - targets
        errors = abs(residuals).sum(0)
        best, lowest = np.where(errors < lowest, found, best), np.minimum(errors, lowest)
        threshold, dual = 0.6 * threshold, 0.6 * dual
    return best


def fit_linear(forest: Forest, vectors: np.ndarray, distance: str, random: np.random.Generator) -> Parameters:
    """Return the primitives, P, Q and bias whose compositions lie nearest to `vectors`.

    The problem is not convex. This goes on from the most promising start, addition or a random one.
    """
    (levels, roots), width = forest.levels, vectors.shape[-1]
    size = float(np.sqrt(np.square(vectors).mean())) or 1.0
    vectors = vectors / size
    targets = vectors.reshape(len(vectors), -1)

    def objective(parameters: Parameters, name: str = distance, rounding: float = 0) -> LossAndGradients:
        states = forest.states(parameters)  # (nodes, ..., width)
        errors, gradients = DISTANCES[name](states[roots].reshape(targets.shape), targets, rounding)
        of_states, of_composition = np.zeros_like(states), list(map(np.zeros_like, parameters[1:]))
        _add_to_rows(of_states, roots, gradients)
        for level in reversed(levels):  # backpropagation, from the roots down
            above = of_states[level[:, 0]].reshape(-1, width)  # the gradient at this level's nodes
            of_composition[2] += above.sum(0)
            for side in (1, 2):
                of_composition[side - 1] += states[level[:, side]].reshape(-1, width).T @ above
                _add_to_rows(of_states, level[:, side], above @ parameters[side].T)
        return errors.sum(), [of_states[: len(parameters[0])], *of_composition]

    [added] = fit_addition(forest, vectors, distance, random)
    found = [[added, np.eye(width), np.eye(width), np.zeros(width)]]
    stages = _L1_STAGES if distance == "l1" else [(distance, 0, 2000)]
    smooth = functools.partial(objective, name=stages[0][0])

    def drawn() -> Parameters:
        matrices = (0.5 * random.standard_normal((width, width)) / width**0.5 for _ in "PQ")
        return [random.standard_normal(added.shape), *matrices, np.zeros(width)]

    tried = [_minimise(smooth, start, 100, 1e-12) for start in (found[0], *(drawn() for _ in range(STARTS)))]
    # The start that leads early often ends in a long valley, so the others get their turn until one is exact.
    settled: list[Parameters] = []
    for start in sorted(tried, key=lambda each: smooth(each)[0])[:FINALISTS]:
        if not any(smooth(each)[0] < 1e-7 * len(targets) for each in settled):
            settled.append(_minimise(smooth, start, 500, 1e-10))
    promising = min(settled, key=lambda each: smooth(each)[0])
    # A sparse target can have its best L1 fit far from its best L2 fit.
    for parameters, course in ((promising, stages), (found[0], stages[2:])):
        for name, rounding, rounds in course:
            stage = functools.partial(objective, name=name, rounding=rounding)
            found.append(parameters := _minimise(stage, parameters, rounds, 1e-10))
    primitives, left, right, bias = min(found, key=lambda parameters: objective(parameters)[0])
    return [size * primitives, left, right, size * bias]


def _add_to_rows(array: np.ndarray, rows: np.ndarray, values: np.ndarray) -> None:
    """Add to some `rows` of an array, which may repeat. `np.add.at` is fast only in one dimension."""
    places = np.arange(array.size).reshape(array.shape)[rows]
    np.add.at(array.reshape(-1), places.ravel(), values.ravel())


def _minimise(objective: Objective, start: Parameters, rounds: int, tolerance: float) -> Parameters:
    """Return the parameters that L-BFGS reaches from `start`."""
    ends = np.cumsum([each.size for each in start])[:-1]

    def shaped(flat: np.ndarray) -> Parameters:
        return [part.reshape(each.shape) for part, each in zip(np.split(flat, ends), start, strict=True)]

    def flat_objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradients = objective(shaped(flat))
        return value, np.concatenate(gradients, axis=None)

    # A linear composition makes long, narrow valleys, which need a longer memory.
    options = {"maxiter": rounds, "ftol": tolerance, "gtol": 1e-9, "maxcor": 10 if len(start) == 1 else 40}
    flat = np.concatenate(start, axis=None)
    return shaped(optimize.minimize(flat_objective, flat, jac=True, method="L-BFGS-B", options=options).x)
