"""The ways in which a command fails, and the checks on what users give that lead to them."""

import difflib
import importlib.util
from collections.abc import Iterable
from numbers import Integral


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
