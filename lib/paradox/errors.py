"""The ways in which a command fails, and the checks on what users give that lead to them."""

import difflib
import importlib.util
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any


class InputError(ValueError):
    """A file, option or parameter is wrong. Commands exit with status 2."""


class ToolError(RuntimeError):
    """A translation system, a download or another program failed. Commands exit with status 1."""


class GateFailed(Exception):
    """The results are written, and do not meet the user's threshold. Commands exit with status 3."""


def require_extra(purpose: str, extra: str, *packages: str) -> None:
    """Refuse the `purpose` unless those packages of that extra are installed."""
    if missing := [package for package in packages if not importlib.util.find_spec(package)]:
        raise InputError(
            f"{purpose} needs {' and '.join(missing)}. Install paradox-mt with its `{extra}` extra."
        )


def is_whole(value: object, least: float = 0) -> bool:
    """Whether `value` is an integer from `least`. True and False are not."""
    return isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value)


def is_text(value: object) -> bool:
    """Whether `value` is a string with more than spaces in it."""
    return isinstance(value, str) and bool(value.strip())


def did_you_mean(word: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """Return a question for an error message, if one of the `known` words is much like `word`."""
    close = difflib.get_close_matches(word, list(known), 1, likeness)
    return f" Did you mean {close[0]!r}?" if close else ""


@dataclass(frozen=True)
class Values:
    """The values that an argument may have. The API, the commands and the chapters all check by these."""

    expected: str  # in words
    allows: Callable[[Any], object]

    def check(self, **arguments: object) -> None:
        """Refuse the first of the named `arguments` that is none of these values."""
        for name, value in arguments.items():
            if not self.allows(value):
                raise InputError(f"{name} must be {self.expected}; found {value!r:.200}.")

    def or_none(self) -> "Values":
        """Also allow None, which stands for the default."""
        return Values(self.expected, lambda value: value is None or self.allows(value))

    def or_several(self) -> "Values":
        """Also allow a list of one or more such values."""

        def allows(value: object) -> object:
            return (value and all(map(self.allows, value))) if isinstance(value, list) else self.allows(value)

        return Values(f"{self.expected}, or a list of such", allows)


def one_of(*choices: str) -> Values:
    """Allow just these words."""
    expected = f"{', '.join(choices[:-1])} or {choices[-1]}"
    return Values(expected, lambda value: isinstance(value, str) and value in choices)


def between(least: int, most: int) -> Values:
    """Allow the whole numbers from `least` to `most`."""
    expected = f"a whole number from {least:,} to {most:,}"
    return Values(expected, lambda value: is_whole(value, least) and value <= most)


def numbers(expected: str, allows: Callable[[Any], bool]) -> Values:
    """Allow some real numbers. True and False are none."""
    return Values(expected, lambda x: isinstance(x, Real) and not isinstance(x, bool) and allows(x))


TEXT = Values("text", is_text)
WHOLE = Values("a whole number from 0", lambda value: is_whole(value))
POSITIVE = Values("a whole number from 1", lambda value: WHOLE.allows(value) and value > 0)
SEEDS = between(0, 2**31 - 1)  # of a training
FROM_ZERO = numbers("a number from 0", lambda value: 0 <= value < math.inf)
SIZES = Values("a whole number from 1, or all", lambda value: value == "all" or POSITIVE.allows(value))
DEVICES, RULE_SETS = one_of("auto", "cpu", "cuda"), one_of("audited", "paper")
