"""The files that Dankers, Bruni and Hupkes released, and the part that no desk model may train on."""

from collections.abc import Mapping

from paradox.errors import InputError
from paradox.sources.download import catalogue, fetch
from paradox.text.files import split_lines
from paradox.text.sentences import draw, fingerprint

HELD_OUT_SHARE = 0.2


def release() -> dict[str, bytes]:
    """Fetch the suite's files, by their path in the authors' layout."""
    return fetch(catalogue()["paper-suite"])


def aligned(files: Mapping[str, bytes], *names: str) -> list[tuple[str, ...]]:
    """Return the lines of sibling files, side by side."""
    if missing := [name for name in names if name not in files]:
        raise InputError(f"{missing[0]} is missing. These files belong together: {', '.join(names)}.")
    columns = [split_lines(files[name], name) for name in names]
    if len({len(column) for column in columns}) > 1:
        counts = ", ".join(f"{name} has {len(lines)}" for name, lines in zip(names, columns, strict=True))
        raise InputError(f"Sibling files must have equally many lines, but {counts}.")
    return list(zip(*columns, strict=True))


def held_out(sentence: str) -> bool:
    """Whether a natural idiom sentence, or the British half of a synonym pair, is kept for testing.

    The shipped models were trained under this rule: changing it would test them on their training data.
    """
    return draw("held out", fingerprint(sentence)) < HELD_OUT_SHARE
