"""Run a suite on systems, or score translations made elsewhere."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

import pandas as pd

from paradox import suites, systems
from paradox.errors import InputError
from paradox.scoring import rates
from paradox.scoring.rules import check_rules, judge
from paradox.suites.suite import TESTS, Suite, read, sentences
from paradox.systems import SystemLike
from paradox.systems.system import System
from paradox.text.files import read_lines, write_json, write_table

FORMAT = 1


@dataclass(frozen=True)
class Evaluation:
    """`summary`, `items` and `signature` are what summary.tsv, items.tsv and run.json hold."""

    summary: pd.DataFrame
    items: pd.DataFrame
    counts: pd.DataFrame  # a row a cell, from which any rate can be computed again
    signature: dict[str, Any]

    def write(self, folder: str | Path) -> None:
        write_table(Path(folder) / "items.tsv", self.items)
        write_table(Path(folder) / "summary.tsv", self.summary)
        write_json(Path(folder) / "run.json", self.signature)


def evaluate(
    system: SystemLike | Sequence[SystemLike],
    suite: str | Path = "generated",
    language: str | Path = "nl",
    size: int | str = 10,
    seed: int = 1,
    rules: str = "paper",
    *,
    tests: Sequence[str] = TESTS,
    beam: int = 5,
    device: str = "auto",
) -> Evaluation:
    """Test one system or several. A system is a name, as for `paradox run`, or a function on a list."""
    check_rules(rules)
    loaded = suites.load(suite, language, size, seed, tests)
    given = system if isinstance(system, list | tuple) else [system]
    chosen = [systems.load(each, loaded.language.code, beam, device) for each in given]  # type: ignore[arg-type]
    check_names([each.name for each in chosen])
    return combine([run(each, loaded, rules) for each in chosen])


def check_names(names: Sequence[str]) -> None:
    if not names or not all(name.strip() for name in names):
        raise InputError("Give at least one system, and no empty name.")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two systems are called {repeated[0]!r}. Give each once, under its own name.")


def run(system: System, suite: Suite, rules: str = "paper") -> Evaluation:
    items = suite.items[suite.items["held_out"]] if system.desk_trained else suite.items
    if items.empty:
        raise InputError(
            f"{system.name} may have trained on every item of {suite.name}. Choose another suite."
        )
    english = sentences(items)
    translations = dict(zip(english, system.translate(english), strict=True))
    judged = judge(items, translations, suite.language).reset_index(drop=True)
    judged.insert(0, "system", system.name)
    counts = rates.tally(judged)
    signature = {
        "format": FORMAT,
        "version": metadata.version("paradox-mt"),
        **suite.signature(),
        "rules": rules,
        "systems": [{"name": system.name, **system.settings, "held_out_only": system.desk_trained}],
    }
    return Evaluation(rates.summarise(counts), judged, counts, signature)


def combine(evaluations: Sequence[Evaluation]) -> Evaluation:
    """Several systems on one suite."""
    summary, items, counts = (
        pd.concat([getattr(each, table) for each in evaluations], ignore_index=True)
        for table in ("summary", "items", "counts")
    )
    listed = [system for each in evaluations for system in each.signature["systems"]]
    return Evaluation(summary, items, counts, evaluations[0].signature | {"systems": listed})


def annotate(evaluation: Evaluation, **columns: str) -> Evaluation:
    """One system's evaluation with its row of a runs table carried into every table."""
    listed = [evaluation.signature["systems"][0] | columns]
    tables = {table: getattr(evaluation, table).assign(**columns) for table in ("summary", "items", "counts")}
    return dataclasses.replace(evaluation, signature=evaluation.signature | {"systems": listed}, **tables)


def score(folder: Path, files: Sequence[Path], names: Sequence[str] = (), rules: str = "paper") -> Evaluation:
    """Each of `files` translates the source.txt in `folder`, line by line."""
    check_rules(rules)
    if names and len(names) != len(files):
        raise InputError(f"Got {len(names)} names for {len(files)} files. Give one --name a file, or none.")
    stems = [file.stem for file in files]
    names = names or (stems if len(set(stems)) == len(stems) else [str(file) for file in files])
    check_names(names)
    suite = read(folder)
    source = folder / "source.txt"
    english = sentences(suite.items)
    if source.exists() and read_lines(source) != english:
        raise InputError(f"{source} has changed since it was exported. Export it again, and translate that.")
    chosen = [_from_file(name, file, source, len(english)) for name, file in zip(names, files, strict=True)]
    return combine([run(system, suite, rules) for system in chosen])


def _from_file(name: str, file: Path, source: Path, expected: int) -> System:
    lines = read_lines(file)
    if len(lines) < expected or any(line.strip() for line in lines[expected:]):
        raise InputError(
            f"{file} has {len(lines)} lines, but {source} has {expected}. "
            "Give one translation a line, in the same order, with an empty line for a missing one."
        )
    return System(name, lambda _: lines[:expected], {"kind": "file", "file": str(file)})
