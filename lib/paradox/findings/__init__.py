"""This book's findings. Each is a module that computes some tables, and judges its claims by them.

A table is named FINDING-TABLE, as `flips-items` is, and one function computes it. What that function gave us
ships as the table's record. `read` returns the record, unless a chapter has asked to `recompute` it.
"""

import functools
import importlib
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from paradox.errors import InputError, did_you_mean
from paradox.io.files import read_bytes, read_json, read_table
from paradox.io.tables import format_table, parse_table, with_numbers

FORMAT = 1  # of a record
RECORDS, LABELS = Path(__file__).with_name("records"), Path(__file__).with_name("labels")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Method:
    """How one table is computed.

    Attributes:
        function: Returns the table. Anything else to record, such as settings, is in the table's `attrs`.
        minutes: About how long that takes on two cores, once the public data is downloaded.
        sample: For `make check`, the values of some parameters. It gives each a list of one of them. Without
            a sample, nothing short of the whole experiment would show whether the record is right.
        tolerance: How far a number may differ between processors.
    """

    function: Callable[..., pd.DataFrame]
    minutes: int
    sample: Mapping[str, Sequence[Any]] | None = None
    tolerance: float = 1e-5


_methods: dict[str, Method] = {}
_wanted: set[str] = set()  # the tables to compute, in place of reading their records


def computes(name: str, minutes: int, **how: Any) -> Callable[[Callable], Callable[..., pd.DataFrame]]:
    """Declare the function that computes the table `name`. The other arguments are those of a `Method`."""

    def declare(function: Callable[..., pd.DataFrame]) -> Callable[..., pd.DataFrame]:
        _methods[name] = Method(function, minutes, **how)
        return function

    return declare


def method(name: str) -> Method:
    """Return how the table `name` is computed."""
    importlib.import_module(f"{__name__}.{name.partition('-')[0]}")
    return _methods[name]


def tables_of(names: bool | str | Iterable[str] | None = True) -> list[str]:
    """List the tables of some findings, or with True of all. A name may also be that of one table."""
    known = sorted(path.stem for path in RECORDS.glob("*.tsv"))
    if isinstance(names, bool | None):
        return known if names else []
    findings = sorted({table.partition("-")[0] for table in known})
    given = list(filter(None, [names] if isinstance(names, str) else names))
    if unknown := [name for name in given if name not in findings + known]:
        hint = did_you_mean(unknown[0], findings)
        raise InputError(
            f"There is no finding {unknown[0]!r}.{hint} The findings are: {', '.join(findings)}."
        )
    return [table for table in known if table in given or table.partition("-")[0] in given]


def recompute(names: bool | str | Iterable[str] | None) -> None:
    """From now on, compute these findings when they are first read. With False, read the records again."""
    tables = tables_of(names)
    _wanted.clear()
    _wanted.update(tables)


def recomputed() -> list[str]:
    """List the tables that `read` computes."""
    return sorted(_wanted)


def whose(*names: str) -> str:
    """Return `computed now` if all tables of these findings are, and else `recorded`."""
    return "computed now" if set(tables_of(names)) <= _wanted else "recorded"


def read(name: str) -> pd.DataFrame:
    """Return a finding's table: its record or, after `recompute`, what its function gives now."""
    if name in _wanted:
        return with_numbers(_computed(name)[0].copy())
    return _parsed(read_bytes(RECORDS / f"{name}.tsv"), name).copy()


@functools.cache  # a chapter reads the same large record many times
def _parsed(record: bytes, name: str) -> pd.DataFrame:
    return with_numbers(parse_table(record, name))


def signature(name: str) -> dict[str, Any]:
    """Return the settings with which a table was made."""
    return _computed(name)[1] if name in _wanted else read_json(RECORDS / f"{name}.json", FORMAT)


def labels(name: str) -> pd.DataFrame:
    """Read a table of labels. A model gave them, blind, and no function can compute them again."""
    return read_table(LABELS / f"{name}.tsv")


def compute(name: str, **parameters: Any) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Compute a table now. Returns its cells as text, just as a record holds them, and its settings."""
    how = method(name)
    if how.minutes >= 60 and not parameters:
        logger.warning("Computing %s takes about %.0f hours on two cores.", name, how.minutes / 60)
    table = how.function(**parameters)
    return parse_table("\n".join(format_table(table)).encode(), name), dict(table.attrs)


_computed = functools.cache(compute)
