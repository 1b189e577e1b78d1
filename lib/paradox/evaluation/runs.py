"""The runs table: which systems to test and how, and how they relate as sizes, seeds and checkpoints."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from paradox import systems
from paradox.errors import InputError
from paradox.evaluation.result import Evaluation, annotate
from paradox.evaluation.running import named, run
from paradox.suites.suite import Suite
from paradox.systems.system import System
from paradox.text.files import read_bytes
from paradox.text.secrets import hide_secrets
from paradox.text.tables import parse_sheet

COLUMNS = ["system", "group", "seed", "step", "pairs"]
SETTINGS = ["prompt", "system_prompt", "examples", "beam", "temperature", "max_tokens"]
_OPTIONAL = ["name", *COLUMNS[1:], *SETTINGS]
_WITH_THOUSANDS = re.compile(r"\d{1,3}([,.'_ \xa0\u202f]\d{3})+")  # as a spreadsheet shows a number
Run = tuple[System, dict[str, str]]  # with the columns that carry into its results


def choose(
    names: Sequence[str],
    table: Path | None,
    language: str,
    beam: int = 5,
    device: str = "auto",
    *,
    called: Sequence[str] = (),
    **options: Any,
) -> list[Run]:
    """Load the table's systems if there is a table, or else those named. All load before any translates.

    They are `called` so in the results. The `options` go to `systems.load`, unless a row has its own.
    """
    options |= {"language": language, "beam": beam, "device": device}
    if table is None:
        return [(each, {}) for each in named([systems.load(name, **options) for name in names], called)]
    sheet = parse_sheet(read_bytes(table), table, ["system"], ragged=True, optional=_OPTIONAL)
    if sheet.empty:
        raise InputError(f"{table} has a header and no rows. Add a row for each system.")
    chosen, carried = [], []
    for line, row in sheet[[name for name in ("system", *_OPTIONAL) if name in sheet]].iterrows():
        try:
            chosen.append(_load(row, table.parent, options))
        except InputError as error:
            raise InputError(f"{table}, line {line}: {error}") from None
        columns = {name: row[name].strip() for name in COLUMNS[1:] if name in row}
        for name in ("step", "pairs"):
            if _WITH_THOUSANDS.fullmatch(columns.get(name, "")):
                columns[name] = re.sub(r"\D", "", columns[name])
        carried.append(columns)
    return list(zip(named(chosen, called), carried, strict=True))


def _load(row: pd.Series, folder: Path, options: dict[str, Any]) -> System:
    """Load the system of one row, with its name and settings."""
    own = {name: _setting(name, row[name], folder) for name in SETTINGS if row.get(name, "").strip()}
    if own.get("temperature"):
        options = options | {"beam": 1}  # plain sampling, unless the row asks for a beam too
    system = systems.load(_located(row["system"].strip(), folder), **(options | own))
    systems.check_applied(system, [name for name in own if name in ("prompt", "beam")])
    return dataclasses.replace(
        system, name=row.get("name", "").strip() or hide_secrets(row["system"].strip())
    )


def _setting(name: str, cell: str, folder: Path) -> Any:
    """Read a cell as the argument of `systems.load`."""
    if name in ("prompt", "system_prompt"):
        return cell.replace("\r\n", "\n").strip(" ").replace("\\n", "\n")  # a TSV has no easier line break
    if name == "examples":
        return folder / Path(cell.strip()).expanduser()
    if name == "max_tokens" and _WITH_THOUSANDS.fullmatch(cell.strip()):
        return int(re.sub(r"\D", "", cell))
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        raise InputError(f"{name} must be a number; found {cell!r}.") from None
    return int(number) if number.is_integer() else number


def _located(name: str, folder: Path) -> str:
    """Start a relative path from the table's folder, so that a folder of runs can be moved."""
    kind, _, target = name.partition(":")
    path = folder / Path(target).expanduser() if kind in ("ct2", "fairseq", "hf") and target else None
    return f"{kind}:{path}" if path and (kind != "hf" or path.is_dir()) else name


def evaluations(chosen: Sequence[Run], suite: Suite, rules: str, **options: Any) -> Iterator[Evaluation]:
    """Evaluate each run in turn. The `options` go to `run`."""
    for system, columns in chosen:
        yield annotate(run(system, suite, rules, **options), **columns)
