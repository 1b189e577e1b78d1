"""The runs table: which systems to test, and how they relate as sizes, seeds and checkpoints."""

import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

from paradox import systems
from paradox.errors import InputError
from paradox.study import evaluation
from paradox.study.evaluation import Evaluation
from paradox.suites.suite import Suite
from paradox.systems.system import System
from paradox.text.files import read_table

COLUMNS = ["system", "group", "seed", "step"]
Run = tuple[System, dict[str, str]]  # with the columns that carry into its results


def choose(
    names: Sequence[str], table: Path | None, language: str, beam: int = 5, device: str = "auto"
) -> list[Run]:
    """The table's systems if there is a table, or else those named. All load before any translates."""
    if table is None:
        chosen: list[Run] = [(systems.load(name, language, beam, device), {}) for name in names]
    else:
        chosen = []
        for line, row in enumerate(read_table(table, COLUMNS)[COLUMNS].to_dict("records"), 2):
            name = row.pop("system").strip()
            # A relative folder starts from the table, so that a folder of runs can be moved.
            located = f"ct2:{table.parent / Path(name[4:]).expanduser()}" if name.startswith("ct2:") else name
            try:
                system = systems.load(located, language, beam, device)
            except InputError as error:
                raise InputError(f"{table}, line {line}: {error}") from None
            chosen.append((dataclasses.replace(system, name=name), row))
        if not chosen:
            raise InputError(f"{table} has a header and no rows. Add a row for each system.")
    evaluation.check_names([system.name for system, _ in chosen])
    return chosen


def evaluations(chosen: Sequence[Run], suite: Suite, rules: str) -> Iterator[Evaluation]:
    for system, columns in chosen:
        yield evaluation.annotate(evaluation.run(system, suite, rules), **columns)
