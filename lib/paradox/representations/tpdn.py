"""Tensor product decomposition networks (McCoy et al. 2019), fitted by least squares.

A TPDN predicts b + M vec(Σ filler ⊗ role). That is linear in a table with a vector for each filler and
role, so regression finds the best one, and no gradient descent is needed.
"""

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from paradox.errors import FROM_ZERO, POSITIVE, InputError
from paradox.representations import ridge as regression
from paradox.representations.inputs import as_list, as_vectors
from paradox.representations.roles import Scheme, assign

ROUNDS = 5  # of alternating least squares, for a `role_dim`
SHARED = 3.0  # the size of the part that all roles share, so its ridge is a ninth of theirs
_DIRECTIONS = 64  # of the vectors, from which the role vectors are learnt
Index = dict[Hashable, int]


@dataclass(frozen=True)
class _Bindings:
    counts: sparse.csr_array  # (sequences, bindings)
    fillers: np.ndarray  # of each binding. The last number stands for all that are unknown
    roles: np.ndarray


@dataclass(frozen=True)
class TPDN:
    """A network that `fit_tpdn` fitted.

    A filler or a role that it has not seen adds nothing to a prediction.
    """

    scheme: Scheme
    fillers: Index  # the row of each in `filler_vectors`
    roles: Index
    filler_vectors: sparse.csr_array
    role_vectors: sparse.csr_array
    ridge: float
    _columns: np.ndarray
    _solution: regression.Solution

    def __repr__(self) -> str:
        return f"TPDN({self.scheme!r}, {len(self.fillers)} fillers, {len(self.roles)} roles)"

    def predict(self, sequences: Iterable[Sequence[Hashable]], trees: Any = None) -> np.ndarray:
        """Return vectors (sequences, dimensions). Tree roles need the `trees` of these sequences."""
        given = as_list(sequences, "sequences")
        bound = _bind(given, assign(given, self.scheme, trees), self.fillers, self.roles)
        design, _ = _design(bound, self.filler_vectors, self.role_vectors, self._columns)
        return self._solution.predict(design)

    def r2(self, sequences: Iterable[Sequence[Hashable]], vectors: Any, trees: Any = None) -> float:
        """Return the share of the vectors' variance that it explains: 1 less the normalised error."""
        predicted = self.predict(sequences, trees)
        vectors = as_vectors(vectors, len(predicted), "sequences")
        if vectors.shape != predicted.shape:
            raise InputError(f"It was fitted to {predicted.shape[1]} dimensions, not {vectors.shape[1]}.")
        spread = vectors.var(0, dtype=float).mean()
        return float(1 - np.square(predicted - vectors).mean(dtype=float) / spread) if spread else np.nan


def fit_tpdn(
    sequences: Iterable[Sequence[Hashable]],
    vectors: Any,
    roles: Scheme = "ltr",
    trees: Any = None,
    fillers: Mapping[Any, Any] | None = None,
    role_dim: int | None = None,
    *,
    shared: bool = False,
    ridge: float | None = None,
    seed: int = 1,
) -> TPDN:
    """Explain each vector as a sum over the tokens of its sequence, each bound to a role (McCoy et al. 2019).

    Args:
        sequences: A list of tokens for each vector.
        vectors: An array or tensor (sequences, dimensions).
        roles: `ltr`, `rtl`, `bi`, `wickel`, `tree`, `bow`, or a function from a sequence to its roles.
        trees: For tree roles: nested pairs of the tokens of each sequence.
        fillers: A fixed vector for each token. Without it, they are free.
        role_dim: The most dimensions of a role vector.
        shared: Give all roles a part in common, so that a rare one falls back on the bag of words.
        ridge: The penalty on large weights. Unless given, it is chosen on rows that are held out.
        seed: Chooses those rows.

    Returns:
        A `TPDN`.

    Example:
        >>> sequences = [(tens, ones) for tens in range(10) for ones in range(10)]
        >>> values = [[10 * tens + ones] for tens, ones in sequences]
        >>> for roles in ("ltr", "bow"):
        ...     print(roles, round(paradox.fit_tpdn(sequences, values, roles).r2(sequences, values), 1))
        ltr 1.0
        bow 0.6
    """
    given = as_list(sequences, "sequences")
    vectors = as_vectors(vectors, len(given), "sequences")
    POSITIVE.or_none().check(role_dim=role_dim)
    FROM_ZERO.or_none().check(ridge=ridge)
    assigned = assign(given, roles, trees)
    seen, role_index = _index(given, "token"), _index(assigned, "role")
    if not seen:
        raise InputError("All sequences are empty. Give each a list of tokens.")
    filler_index, filler_vectors = (seen, _one_hot(len(seen))) if fillers is None else _fixed(fillers, seen)
    role_vectors = _one_hot(len(role_index))
    if shared:
        common = np.full((len(role_index) + 1, 1), SHARED)
        role_vectors = sparse.hstack([role_vectors, common], "csr", np.float32)
    bound = _bind(given, assigned, filler_index, role_index)
    design, columns = _design(bound, filler_vectors, role_vectors)
    ridge = regression.choose(design, vectors, seed) if ridge is None else float(ridge)
    if role_dim and role_dim < role_vectors.shape[1]:
        role_vectors = _learn_roles(bound, filler_vectors, role_vectors, vectors, role_dim, ridge)
        design, columns = _design(bound, filler_vectors, role_vectors)
    solution = regression.solve(design, vectors, ridge)
    solution = dataclasses.replace(solution, design=dataclasses.replace(design))  # without its Gram matrix
    return TPDN(roles, filler_index, role_index, filler_vectors, role_vectors, ridge, columns, solution)


def _index(rows: Iterable[Iterable[Hashable]], kind: str) -> Index:
    try:
        distinct = dict.fromkeys(itertools.chain.from_iterable(rows))
    except TypeError as error:
        raise InputError(f"A {kind} must be a string, a number or a tuple; found an {error}.") from None
    return {each: number for number, each in enumerate(distinct)}


def _one_hot(count: int) -> sparse.csr_array:
    return sparse.csr_array(sparse.eye(count + 1, count, dtype=np.float32))


def _fixed(fillers: Mapping[Hashable, Any], seen: Index) -> tuple[Index, sparse.csr_array]:
    if not isinstance(fillers, Mapping):
        raise InputError(f"fillers must be a dict from token to vector; found a {type(fillers).__name__}.")
    fillers = dict(zip(as_list(fillers, "fillers"), fillers.values(), strict=True))
    if missing := [token for token in seen if token not in fillers]:
        raise InputError(f"fillers has no vector for {missing[0]!r} ({len(missing)} lack one). Add them.")
    table = as_vectors(list(fillers.values()), len(fillers), "tokens", "fillers")
    return _index([fillers], "token"), sparse.csr_array(np.vstack([table, 0 * table[:1]]).astype(np.float32))


def _bind(sequences: Sequence[Any], assigned: Sequence[Any], fillers: Index, roles: Index) -> _Bindings:
    """Count how often each sequence binds each filler to each role."""

    def ids(rows: Sequence[Any], index: Index) -> np.ndarray:
        known = defaultdict(lambda: len(index), index)
        return np.fromiter(map(known.__getitem__, itertools.chain.from_iterable(rows)), np.int64)

    width = len(fillers) + 1
    columns, pairs = pd.factorize(ids(assigned, roles) * width + ids(sequences, fillers), sort=True)
    starts = np.fromiter(itertools.accumulate(map(len, sequences), initial=0), np.int64)
    ones = np.ones(len(columns), np.float32)
    counts = sparse.csr_array((ones, columns, starts), shape=(len(sequences), len(pairs)))
    counts.sum_duplicates()
    return _Bindings(counts, pairs % width, pairs // width)


def _design(
    bound: _Bindings, fillers: sparse.csr_array, roles: sparse.csr_array, columns: np.ndarray | None = None
) -> tuple[regression.Design, np.ndarray]:
    """Make each binding's role ⊗ filler. Only the `columns` of that product which training used are kept."""
    own = roles[bound.roles].tocoo()
    products = fillers[bound.fillers[own.row]].tocoo()  # a row for each part of each role
    places = own.col.astype(np.int64)[products.row] * fillers.shape[1] + products.col
    columns = np.unique(places) if columns is None else columns
    found = np.minimum(np.searchsorted(columns, places), len(columns) - 1)
    values = np.where(columns[found] == places, products.data * own.data[products.row], 0)
    features = sparse.csr_array((values, (own.row[products.row], found)), (len(bound.roles), len(columns)))
    return regression.Design(bound.counts, features), columns


def _learn_roles(
    bound: _Bindings,
    fillers: sparse.csr_array,
    roles: sparse.csr_array,
    vectors: np.ndarray,
    role_dim: int,
    ridge: float,
) -> sparse.csr_array:
    """Start from the main directions of the full table, and fit the table and the role vectors in turn."""
    vectors = vectors - vectors.mean(0)
    vectors = vectors @ linalg.eigh(vectors.T @ vectors)[1][:, -_DIRECTIONS:]
    width, parts = fillers.shape[1], roles[bound.roles]

    def table(role_vectors: sparse.csr_array) -> sparse.csr_array:
        """Fit the table: (parts of a role, parts of a filler × directions)."""
        design, columns = _design(bound, fillers, role_vectors)
        weights = regression.solve(design, vectors, ridge).weights()
        places = (columns % width)[:, None] * weights.shape[1] + np.arange(weights.shape[1])
        rows = np.repeat(columns // width, weights.shape[1])
        shape = (role_vectors.shape[1], width * weights.shape[1])
        return sparse.csr_array((weights.ravel(), (rows, places.ravel())), shape)

    full = table(roles)
    weighted = sparse.csr_array(sparse.diags(np.sqrt(parts.power(2).T @ bound.counts.sum(0)))) @ full
    mixing = full @ sparse.linalg.svds(weighted, min(role_dim, min(full.shape) - 1), random_state=0)[2].T
    for _ in range(ROUNDS):
        # Orthonormal, so that the ridge on the small table is that on the full.
        mixing = linalg.qr(mixing, mode="economic")[0]  # (parts of a role, role_dim)
        small = table(sparse.csr_array(roles @ mixing)).toarray()
        by_part = small.reshape(len(small), width, -1).swapaxes(0, 1)  # (filler parts, role_dim, directions)
        by_filler = fillers[bound.fillers] @ by_part.reshape(width, -1)
        effects = by_filler.reshape(len(by_filler), len(small), -1)  # (bindings, role_dim, directions)
        mixing = _best_mixing(bound.counts, parts, effects, vectors, ridge * small @ small.T, mixing)
    return sparse.csr_array((roles @ linalg.qr(mixing, mode="economic")[0]).astype(np.float32))


def _best_mixing(
    counts: sparse.csr_array,
    parts: sparse.csr_array,
    effects: np.ndarray,
    vectors: np.ndarray,
    penalty: np.ndarray,
    start: np.ndarray,
) -> np.ndarray:
    """Improve the role vectors `start` (parts of a role, role_dim), with the table held fixed."""

    def transposed(rows: np.ndarray) -> np.ndarray:
        return parts.T @ np.einsum("bkd,bd->bk", effects, counts.T @ (rows - rows.mean(0)))

    def times(flat: np.ndarray) -> np.ndarray:
        mixing = flat.reshape(start.shape)
        predicted = counts @ np.einsum("bk,bkd->bd", parts @ mixing, effects)  # (sequences, directions)
        return (transposed(predicted) + mixing @ penalty).reshape(-1, 1)

    diagonal = parts.power(2).T @ (counts.sum(0)[:, None] * np.square(effects).sum(2)) + penalty.diagonal()
    right = transposed(vectors).reshape(-1, 1) - times(start)
    step = regression.conjugate_gradients(times, right, 1 / (diagonal.reshape(-1, 1) + 1e-12), rounds=15)
    return start + step.reshape(start.shape)
