"""The six role schemes of McCoy et al. (2019), and the analogies that hold under each."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from paradox.errors import InputError
from paradox.representations.inputs import as_list, leaves

Scheme = str | Callable[[Any], Sequence[Hashable]]
EDGE = None  # no token can be mistaken for it
_OF_LENGTH: dict[object, Callable[[int], Iterable[Hashable]]] = {
    "ltr": range,
    "rtl": lambda length: reversed(range(length)),
    "bi": lambda length: enumerate(reversed(range(length))),
    "bow": lambda length: [0] * length,
}
SCHEMES = ("ltr", "rtl", "bi", "wickel", "tree", "bow")


def assign(sequences: Sequence[Any], scheme: Scheme, trees: Any = None) -> list[Sequence[Hashable]]:
    """Return the role of each token of each sequence."""
    for kind in dict.fromkeys(map(type, sequences)):
        if issubclass(kind, str) or not hasattr(kind, "__len__"):
            number = list(map(type, sequences)).index(kind)
            raise InputError(
                f"Sequence {number} is {sequences[number]!r:.40}. Give a list of tokens, as from str.split."
            )
    if not (callable(scheme) or (isinstance(scheme, str) and scheme in SCHEMES)):
        found = repr(scheme) if isinstance(scheme, str) else f"a {type(scheme).__name__}"
        raise InputError(
            f"roles must be {', '.join(SCHEMES)} or a function that gives a sequence's; found {found:.40}."
        )
    if scheme == "tree":
        return _paths(sequences, trees)
    if scheme == "wickel":
        return [tuple(zip((EDGE, *each), (*each, EDGE)[1:], strict=False)) for each in sequences]
    if not callable(scheme):
        by_length = {length: tuple(_OF_LENGTH[scheme](length)) for length in set(map(len, sequences))}
        return list(map(by_length.__getitem__, map(len, sequences)))
    roles = as_list(map(scheme, sequences), "roles")
    for number, (tokens, each) in enumerate(zip(sequences, roles, strict=True)):
        if not hasattr(each, "__len__") or len(each) != len(tokens):
            raise InputError(
                f"Sequence {number} has {len(tokens)} tokens, and roles gave {each!r:.60}. "
                "It must return a list with a role for each token."
            )
    return roles


def _paths(sequences: Sequence[Any], trees: Any) -> list[Sequence[Hashable]]:
    if trees is None:
        raise InputError("Tree roles need trees: give nested pairs of tokens, one for each sequence.")
    if len(trees := as_list(trees, "trees")) != len(sequences):
        raise InputError(
            f"There are {len(sequences):,} sequences and {len(trees):,} trees. Give one for each."
        )
    roles: list[Sequence[Hashable]] = []
    for number, (tokens, tree) in enumerate(zip(sequences, trees, strict=True)):
        paths, found = zip(*leaves(tree, f"Tree {number}"), strict=True)
        if found != tuple(tokens):
            mismatch = f"the leaves {list(found)}, but its sequence is {list(tokens)}"
            raise InputError(f"Tree {number} has {mismatch}.")
        roles.append(paths if paths[0] else ("L",))  # as the authors do for a lone token
    return roles


def tokens_of(tree: Any) -> list[Any]:
    """Return a tree's leaves from left to right."""
    return [token for _, token in leaves(tree)]


def valid_under(a: Any, b: Any, c: Any, d: Any) -> list[str]:
    """Return the schemes under which a − b = c − d holds exactly, for four trees."""
    trees = [a, b, c, d]
    sequences = list(map(tokens_of, trees))

    def holds(scheme: str) -> bool:
        roles = assign(sequences, scheme, trees)
        bound = [Counter(zip(*each, strict=True)) for each in zip(sequences, roles, strict=True)]
        return bound[0] + bound[3] == bound[1] + bound[2]

    return list(filter(holds, SCHEMES))
