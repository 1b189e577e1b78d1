"""The runs table: which systems to test and how, and how they relate as sizes, seeds and checkpoints."""

import dataclasses
import re
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import pandas as pd

from paradox import systems
from paradox.errors import InputError
from paradox.io.files import read_bytes
from paradox.io.tables import parse_sheet
from paradox.systems.system import System

COLUMNS = ["system", "group", "seed", "step", "pairs"]
SETTINGS = ["prompt", "system_prompt", "examples", "beam", "temperature", "max_tokens"]
_OPTIONAL = ["name", *COLUMNS[1:], *SETTINGS]
MOST_ROWS = 2000
_WITH_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.'’_ \xa0\u202f])\d{3}(\1\d{3})*")  # as a spreadsheet shows it
# In 1,500k the comma may mark either thousands or decimals.
_NUMBER = re.compile(r"(?![1-9]\d{0,2}[.,]\d{3} ?[km])(\d{1,15}(?:[.,]\d+)?(?:e\+?\d\d?)?) ?([km]?)")
_TIMES = {"": 1, "k": 10**3, "m": 10**6}


def choose(
    names: Sequence[str], table: Path | None, language: str, called: Sequence[str] = (), **options: Any
) -> list[System]:
    """Load the table's systems if there is a table, or else those named. All load before any translates.

    They are `called` so in the results. The `options` go to `systems.load_system`, unless a row has its own.
    """
    options["language"] = language
    if table is None:
        return named([systems.load_system(name, **options) for name in names], called)
    prose = ["prompt", "system_prompt"]
    sheet = parse_sheet(
        read_bytes(table), table, ["system"], ragged=True, optional=_OPTIONAL, encoding="", prose=prose
    )
    if sheet.empty:
        raise InputError(f"{table} has a header and no rows. Add a row for each system.")
    if len(sheet) > MOST_ROWS:
        raise InputError(f"{table} has {len(sheet):,} rows, and the limit is {MOST_ROWS:,}. Split it.")
    for name in sheet.columns.intersection(["group", "seed"]):  # a label in other capitals is the same label
        labels = sheet[name].str.strip().str.replace(r"^(\d+)[.,]0$", r"\1", regex=True)
        sheet[name] = labels.groupby(labels.str.casefold()).transform("first")
    chosen = []
    for line, row in sheet.filter(["system", *_OPTIONAL]).iterrows():
        try:
            chosen.append(_load(row, table.parent, options))
        except InputError as error:
            raise InputError(f"{table}, line {line}: {error}") from None
    return named(chosen, called)


def _load(row: pd.Series, folder: Path, options: dict[str, Any]) -> System:
    """Load the system of one row, with its name and settings."""
    columns = {name: row[name].strip() for name in COLUMNS[1:] if name in row}
    columns |= {name: str(_whole(name, row[name])) for name in ("step", "pairs") if columns.get(name)}
    own = {name: _setting(name, row[name], folder) for name in SETTINGS if row.get(name, "").strip()}
    if own.get("temperature"):
        options = options | {"beam": 1}  # plain sampling, unless the row asks for a beam too
        if row.get("seed", "").isdecimal():
            options["seed"] = int(row["seed"])
    system = systems.load_system(systems.located(given := row["system"].strip(), folder), **(options | own))
    systems.check_applied(system, [name for name in own if name in ("prompt", "beam")])
    return dataclasses.replace(system, name=row.get("name", "").strip() or systems.shown(given), row=columns)


def _setting(name: str, cell: str, folder: Path) -> Any:
    """Read a cell as the argument of `systems.load_system`."""
    if name in ("prompt", "system_prompt"):
        return cell.replace("\r\n", "\n").strip(" ").replace("\\n", "\n")  # a TSV has no easier line break
    if name == "examples":
        return folder / Path(cell.strip()).expanduser()
    if name != "temperature":
        return _whole(name, cell)
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        raise InputError(f"{name} must be a number; found {cell!r}.") from None


def _whole(name: str, cell: str) -> int:
    """Read a whole number as people write it: 12000, 12,000, 12000.0, 1.2E+04 or 12k."""
    text = cell.strip().lower()
    if _WITH_THOUSANDS.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    if written := _NUMBER.fullmatch(text):
        number = Decimal(written[1].replace(",", ".")) * _TIMES[written[2]]
        if number == int(number):
            return int(number)
    raise InputError(f"{name} must be a whole number, such as 2, 12000 or 12k; found {cell!r}.")


def check_names(names: Sequence[str]) -> None:
    """Refuse a list of systems that is empty, or in which a name is empty or comes twice."""
    if not names or not all(name.strip() for name in names):
        raise InputError("Give at least one system, and no empty name.")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two systems are called {repeated[0]!r}. Give each once, under its own name.")


def names_or(defaults: Sequence[str], given: Sequence[str]) -> list[str]:
    """Return the names that are `given` for some systems, or else their `defaults`."""
    if given and len(given) != len(defaults):
        raise InputError(f"Got {len(given)} names for {len(defaults)} systems. Give each a --name, or none.")
    check_names(names := [name.strip() for name in given] or list(defaults))
    return names


def named(chosen: Sequence[System], names: Sequence[str] = ()) -> list[System]:
    """Give the systems those `names`, if there are any, and require that no two have the same."""
    names = names_or([each.name for each in chosen], names)
    return [dataclasses.replace(each, name=name) for each, name in zip(chosen, names, strict=True)]
