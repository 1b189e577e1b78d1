"""Tree reconstruction error (Andreas 2019): how far vectors are from any that a composition would give."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from paradox.errors import InputError
from paradox.representations import composing
from paradox.representations.composing import DISTANCES, Forest, Parameters
from paradox.representations.inputs import as_list, as_vectors, leaves

COMPOSITIONS = {"add": composing.fit_addition, "linear": composing.fit_linear}


@dataclass(frozen=True, eq=False)
class TRE:
    per_item: np.ndarray  # the distance that is left, also for the items held out
    held_out: np.ndarray  # whether each item was kept out of the fit
    primitives: dict[str, np.ndarray]
    _parameters: Parameters = field(repr=False)
    _shuffled: Callable[[], "TRE"] = field(repr=False)

    def __repr__(self) -> str:
        return f"TRE(mean {self.mean:.4g}, held out {self.held_out_mean:.4g}, {len(self.per_item)} items)"

    @property
    def mean(self) -> float:
        """Over the fitted items: the paper's TRE."""
        return float(self.per_item[~self.held_out].mean())

    @property
    def held_out_mean(self) -> float:
        return float(self.per_item[self.held_out].mean()) if self.held_out.any() else np.nan

    @functools.cached_property
    def shuffled(self) -> "TRE":
        """The same fit with the derivations dealt out at random. A TRE no lower than this shows nothing."""
        return self._shuffled()

    def predict(self, derivations: Iterable[Any]) -> np.ndarray:
        """A primitive that was not fitted counts as the zero vector."""
        return Forest(as_list(derivations, "derivations"), list(self.primitives)).compose(self._parameters)


def tre(
    derivations: Iterable[Any],
    vectors: Any,
    distance: str = "cosine",
    composition: str = "add",
    held_out: Any = None,
    seed: int = 1,
) -> TRE:
    """A derivation is a string or a pair of derivations. `held_out` is a share of the items, or says which.

    `linear` composes a and b into aP + bQ + bias. Given a matrix an item, P and Q mix its columns.
    """
    given = as_list(derivations, "derivations")
    vectors = as_vectors(vectors, len(given), "derivations", dimensions=3).astype(float)
    for name, value, known in (("distance", distance, DISTANCES), ("composition", composition, COMPOSITIONS)):
        if value not in list(known):
            raise InputError(f"{name} must be one of {', '.join(known)}; found {value!r}.")
    if distance == "cosine" and not (nonzero := vectors.reshape(len(given), -1).any(1)).all():
        raise InputError(
            f"Row {nonzero.argmin()} of vectors is zero, and has no cosine. Remove it, or use l2."
        )
    random = np.random.default_rng(seed)
    back = _mask(held_out, len(given), random)
    whole = Forest(given)
    fitted = Forest([each for each, out in zip(given, back, strict=True) if not out]) if back.any() else whole
    parameters = COMPOSITIONS[composition](fitted, vectors[~back], distance, random)
    composed = (Forest(given, fitted.primitives) if back.any() else whole).compose(parameters)
    errors = DISTANCES[distance](composed.reshape(len(given), -1), vectors.reshape(len(given), -1), 0)[0]
    dealt = [given[place] for place in random.permutation(len(given))]
    shuffled = functools.partial(tre, dealt, vectors, distance, composition, back, seed)
    return TRE(errors, back, dict(zip(fitted.primitives, parameters[0], strict=True)), parameters, shuffled)


def _mask(held_out: Any, count: int, random: np.random.Generator) -> np.ndarray:
    given, mask = np.asarray(0.0 if held_out is None else held_out), np.zeros(count, bool)
    if given.ndim == 0 and given.dtype.kind in "fi" and 0 <= given < 1:
        mask[random.permutation(count)[: max(round(float(given) * count), int(given > 0))]] = True
    elif given.shape == (count,) and given.dtype == bool:
        mask[:] = given
    elif (
        given.ndim == 1
        and (given.dtype.kind in "iu" or not len(given))
        and np.isin(given, range(count)).all()
    ):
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
    """Between derivations of tuples: the fewest leaves to change, add or remove."""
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
