"""Checks on the vectors and trees that a user gives."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from paradox.errors import InputError

_LEAVES, _NODES = (str, int, np.integer), (tuple, list)


def as_list(items: Any, name: str) -> list[Any]:
    """Return `items` as a list, or refuse what is none."""
    if isinstance(items, str) or not hasattr(items, "__iter__"):
        raise InputError(f"{name} must be a list; found a {type(items).__name__}.")
    return [_plain(each) for each in items]


def _plain(value: Any) -> Any:
    """Turn a tensor or an array, or a list of those, into lists. Equal tensors are not equal as keys."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, list | tuple) and value and hasattr(value[0], "tolist"):
        return [_plain(each) for each in value]
    return value


def _detached(value: Any) -> Any:
    return value.detach().cpu().float().numpy() if hasattr(value, "detach") else value


def as_vectors(vectors: Any, count: int, of: str, name: str = "vectors", dimensions: int = 2) -> np.ndarray:
    """Return an array of finite numbers with a row for each of `count` things. float32 is not copied."""
    vectors = list(map(_detached, vectors)) if isinstance(vectors, list | tuple) else _detached(vectors)
    try:
        array = np.asarray(vectors)
        array = array if array.dtype in (np.float32, np.float64) else array.astype(float, casting="same_kind")
    except (ValueError, TypeError, RuntimeError):
        raise InputError(f"{name} must be numbers, equally many in each row.") from None
    if not count:
        raise InputError(f"There are no {of}. Give at least one.")
    if not (2 <= array.ndim <= dimensions and all(array.shape[1:])):
        raise InputError(f"{name} must have the shape ({of}, dimensions); found {array.shape}.")
    if len(array) != count:
        raise InputError(f"There are {count:,} {of} and {len(array):,} {name}. Give one for each.")
    if not (finite := np.isfinite(array).reshape(count, -1).all(1)).all():
        raise InputError(f"Row {finite.argmin()} of {name} holds NaN or infinity. Remove or fix that row.")
    return array


def leaves(tree: Any, place: str = "The tree") -> Iterator[tuple[str, Any]]:
    """Yield (path, leaf) from left to right. A tree is a token, or a pair of trees."""
    stack = [("", tree)]
    while stack:
        path, node = stack.pop()
        node = node.tolist() if hasattr(node, "tolist") else node
        if isinstance(node, str) and re.fullmatch(r"(?s)\s*[(\[].*\S\s+\S.*[)\]]\s*", node):
            raise InputError(
                f"{place} has the text {node[:40]!r}. Give nested pairs, such as ('red', 'ring')."
            )
        if isinstance(node, _LEAVES):
            yield path, node
        elif not isinstance(node, _NODES) or len(node) != 2:
            found = f"a node with {len(node)} children" if isinstance(node, _NODES) else repr(node)[:40]
            raise InputError(f"{place} has {found}. A tree is a string, or a pair of trees.")
        elif len(path) > 10_000:
            raise InputError(f"{place} is over 10,000 levels deep, or contains itself.")
        else:
            stack += [(path + "R", node[1]), (path + "L", node[0])]
