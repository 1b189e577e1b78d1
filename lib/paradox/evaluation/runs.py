"""The runs table: which systems to test, and how they relate as sizes, seeds and checkpoints."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from paradox import systems
from paradox.errors import InputError
from paradox.evaluation.result import Evaluation, annotate, check_names
from paradox.evaluation.running import load_all, run
from paradox.suites.suite import Suite
from paradox.systems.system import System
from paradox.text.files import read_bytes
from paradox.text.secrets import hide_secrets
from paradox.text.tables import parse_sheet

COLUMNS = ["system", "group", "seed", "step"]
Run = tuple[System, dict[str, str]]  # with the columns that carry into its results


def choose(
    names: Sequence[str],
    table: Path | None,
    language: str,
    beam: int = 5,
    device: str = "auto",
    **options: Any,
) -> list[Run]:
    """Load the table's systems if there is a table, or else those named. All load before any translates.

    The `options` go to `systems.load`.
    """
    if table is None:
        return [(each, {}) for each in load_all(names, language, beam, device, **options)]
    chosen: list[Run] = []
    sheet = parse_sheet(read_bytes(table), table, COLUMNS, ragged=True)
    for line, row in sheet[COLUMNS].to_dict("index").items():
        name = row.pop("system").strip()
        if re.fullmatch(
            r"\d{1,3}([,.'_ \xa0\u202f]\d{3})+", row["step"].strip()
        ):  # as a spreadsheet shows it
            row["step"] = re.sub(r"\D", "", row["step"])
        try:
            system = systems.load(_located(name, table.parent), language, beam, device, **options)
        except InputError as error:
            raise InputError(f"{table}, line {line}: {error}") from None
        chosen.append((dataclasses.replace(system, name=hide_secrets(name)), row))
    if not chosen:
        raise InputError(f"{table} has a header and no rows. Add a row for each system.")
    check_names([system.name for system, _ in chosen])
    return chosen


def _located(name: str, folder: Path) -> str:
    """Start a relative path from the table's folder, so that a folder of runs can be moved."""
    kind, _, target = name.partition(":")
    path = folder / Path(target).expanduser() if kind in ("ct2", "fairseq", "hf") and target else None
    return f"{kind}:{path}" if path and (kind != "hf" or path.is_dir()) else name


def evaluations(chosen: Sequence[Run], suite: Suite, rules: str, **options: Any) -> Iterator[Evaluation]:
    """Evaluate each run in turn. The `options` go to `run`."""
    for system, columns in chosen:
        yield annotate(run(system, suite, rules, **options), **columns)
