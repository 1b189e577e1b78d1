"""Tree reconstruction error (Andreas 2019): how far vectors are from any that a composition would give."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from paradox.errors import InputError, one_of
from paradox.representations import composing
from paradox.representations.composing import DISTANCES, Forest, Parameters
from paradox.representations.inputs import as_list, as_vectors, leaves

COMPOSITIONS = {"add": composing.fit_addition, "linear": composing.fit_linear}


@dataclass(frozen=True, eq=False)
class TRE:
    """The result of `tre`.

    Attributes:
        per_item: The distance that is left for each item, also for those held out.
        held_out: Whether each item was kept out of the fit.
        primitives: The vector that was fitted for each.
    """

    per_item: np.ndarray
    held_out: np.ndarray
    primitives: dict[str, np.ndarray]
    _parameters: Parameters = field(repr=False)
    _shuffled: Callable[[], "TRE"] = field(repr=False)

    def __repr__(self) -> str:
        return f"TRE(mean {self.mean:.4g}, held out {self.held_out_mean:.4g}, {len(self.per_item)} items)"

    @property
    def mean(self) -> float:
        """The mean error of the fitted items, which is the TRE."""
        return float(self.per_item[~self.held_out].mean())

    @property
    def held_out_mean(self) -> float:
        """The mean error of the items held out, or NaN without any."""
        return float(self.per_item[self.held_out].mean()) if self.held_out.any() else np.nan

    @functools.cached_property
    def shuffled(self) -> "TRE":
        """The same fit with the derivations dealt out at random. A TRE no lower than this shows nothing."""
        return self._shuffled()

    def predict(self, derivations: Iterable[Any]) -> np.ndarray:
        """Compose a vector for each derivation. A primitive that was not fitted counts as zero."""
        return Forest(as_list(derivations, "derivations"), list(self.primitives)).compose(self._parameters)


def tre(
    derivations: Iterable[Any],
    vectors: Any,
    distance: str = "cosine",
    composition: str = "add",
    held_out: Any = None,
    seed: int = 1,
) -> TRE:
    """Measure how far vectors are from being composed of their parts (Andreas 2019).

    Args:
        derivations: What each item is made of: a string, or a pair of derivations.
        vectors: A vector or a matrix for each item.
        distance: `cosine`, `l1`, or the squared `l2`.
        composition: `add`, or `linear`, which composes a and b into aP + bQ + bias. Given a matrix an item,
            P and Q mix its columns.
        held_out: A share of the items to keep out of the fit, or their places, or a boolean for each.
        seed: Chooses that share, the shuffled baseline, and the starts of a linear fit.

    Returns:
        A `TRE`.

    Example:
        >>> things = [("red", "ring"), ("red", "star"), ("blue", "ring"), ("blue", "star")]
        >>> sums, other = [[1, 1], [1, 2], [3, 1], [3, 2]], [[1, 1], [1, 2], [3, 1], [3, 6]]
        >>> [round(paradox.tre(things, vectors, "l2").mean, 3) for vectors in (sums, other)]
        [0.0, 1.0]
    """
    given = as_list(derivations, "derivations")
    vectors = as_vectors(vectors, len(given), "derivations", dimensions=3).astype(float)
    one_of(*DISTANCES).check(distance=distance)
    one_of(*COMPOSITIONS).check(composition=composition)
    if distance == "cosine" and not (nonzero := vectors.reshape(len(given), -1).any(1)).all():
        raise InputError(
            f"Row {nonzero.argmin()} of vectors is zero, and has no cosine. Remove it, or use l2."
        )
    random = np.random.default_rng(seed)
    held_out = _mask(held_out, len(given), random)
    fitted = whole = Forest(given)
    if held_out.any():
        fitted = Forest([given[place] for place in np.flatnonzero(~held_out)])
        whole = Forest(given, fitted.primitives)
    parameters = COMPOSITIONS[composition](fitted, vectors[~held_out], distance, random)
    composed = whole.compose(parameters)  # shaped as `vectors`
    errors = DISTANCES[distance](composed.reshape(len(given), -1), vectors.reshape(len(given), -1), 0)[0]
    dealt = [given[place] for place in random.permutation(len(given))]
    shuffled = functools.partial(tre, dealt, vectors, distance, composition, held_out, seed)
    primitives = dict(zip(fitted.primitives, parameters[0], strict=True))
    return TRE(errors, held_out, primitives, parameters, shuffled)


def _mask(held_out: Any, count: int, random: np.random.Generator) -> np.ndarray:
    """Return whether each item is held out."""
    given, mask = np.asarray(0.0 if held_out is None else held_out), np.zeros(count, bool)
    is_places = given.ndim == 1 and (given.dtype.kind in "iu" or not len(given))
    if given.ndim == 0 and given.dtype.kind in "fi" and 0 <= given < 1:
        items = max(round(float(given) * count), 1) if given > 0 else 0
        mask[random.permutation(count)[:items]] = True
    elif given.shape == (count,) and given.dtype == bool:
        mask[:] = given
    elif is_places and np.isin(given, range(count)).all():
        mask[given.astype(int)] = True
    else:
        raise InputError(
            f"held_out must be a share below 1, a list of places below {count}, or {count} booleans; "
            f"found {held_out!r:.60}."
        )
    if mask.all():
        raise InputError("held_out leaves no item to fit. Hold out fewer.")
    return mask


@functools.lru_cache(2**16)
def edit_distance(first: Any, second: Any) -> int:
    """Count the fewest leaves to change, add or remove between two derivations of tuples."""
    pairs = [(one, other) for one, other in ((first, second), (second, first)) if isinstance(one, tuple)]
    if not pairs:
        return int(first != second)
    ways = [
        edit_distance(kept, other) + len(list(leaves(dropped)))
        for one, other in pairs
        for kept, dropped in (one, one[::-1])
    ]
    if len(pairs) == 2:
        ways.append(sum(map(edit_distance, first, second)))
    return min(ways)
