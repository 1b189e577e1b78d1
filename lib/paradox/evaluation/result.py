"""What a test of one or more systems found, and the folder that holds it."""

import dataclasses
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from paradox.errors import InputError
from paradox.evaluation import groups
from paradox.evaluation.report import report
from paradox.figures import rates
from paradox.languages import Language
from paradox.scoring import comparison
from paradox.text import outputs
from paradox.text.files import write_json, write_table, write_text

FORMAT = 1  # of run.json
FIGURES = ("rates.svg", "rates.pdf")  # of several systems
FILES = ("items.tsv", "summary.tsv", "run.json", "comparison.tsv", "report.html", *FIGURES)
GROUP_FILES = ("groups.tsv", "group_comparison.tsv")  # only where runs share a group
MOST_PAIRED = 20  # systems of which each two are compared. Of more, each is compared with the first


@dataclass(frozen=True)
class Evaluation:
    """The result of `evaluate`.

    Attributes:
        summary: A row a rate, as in summary.tsv.
        items: A row an item, with its translations and its verdict, as in items.tsv.
        counts: A row a cell, from which any rate can be computed again.
        signature: All that the numbers depend on, as in run.json.
        language: The word lists that the rules used.
    """

    summary: pd.DataFrame
    items: pd.DataFrame
    counts: pd.DataFrame
    signature: dict[str, Any]
    language: Language | None = None

    @functools.cached_property
    def comparison(self) -> pd.DataFrame:
        """The paired difference in each rate between each two systems, as in comparison.tsv."""
        if len(self.signature["systems"]) < 2:
            return pd.DataFrame(columns=comparison.COLUMNS)
        first, *others = (system["name"] for system in self.signature["systems"])
        pairs = [(first, other) for other in others] if len(others) >= MOST_PAIRED else []
        return comparison.compare(self.items, self.summary, pairs)

    def write_tables(self, folder: str | Path) -> None:
        """Write all but the comparison and the report, which take longer. Earlier ones are removed."""
        with outputs.writing(Path(folder), _files(Path(folder))) as staging:
            self._write_tables(staging)

    def write(self, folder: str | Path) -> None:
        """Write the tables, run.json and report.html to `folder`. No one else's file is replaced."""
        with outputs.writing(Path(folder), _files(Path(folder))) as staging:
            self._write_tables(staging)
            pooled = groups.pool(self.counts, self.summary)
            for name, table in zip(GROUP_FILES, pooled, strict=True):
                if len(table):
                    write_table(staging / name, table)
            if len(self.comparison):
                write_table(staging / "comparison.tsv", self.comparison)
                rates.save(self.summary, [staging / name for name in FIGURES])
            page = report(self.summary, self.items, self.comparison, self.signature, self.language, pooled)
            write_text(staging / "report.html", page)

    def _write_tables(self, folder: Path) -> None:
        write_table(folder / "items.tsv", self.items)
        write_table(folder / "summary.tsv", self.summary)
        write_json(folder / "run.json", self.signature)


def claim(folder: Path) -> None:
    """Refuse a folder in which results cannot be written, before any work is done."""
    outputs.claim(folder, _files(folder))


def _files(folder: Path) -> list[str]:
    return [*FILES, *(name for name in GROUP_FILES if name in outputs.written(folder))]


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


def combine(evaluations: Sequence[Evaluation]) -> Evaluation:
    """Join the evaluations of several systems on one suite."""
    if len(evaluations) == 1:
        return evaluations[0]
    summary, items, counts = (
        pd.concat([getattr(each, table) for each in evaluations], ignore_index=True)
        for table in ("summary", "items", "counts")
    )
    listed = [system for each in evaluations for system in each.signature["systems"]]
    signature = evaluations[0].signature | {"systems": listed}
    return Evaluation(summary, items, counts, signature, evaluations[0].language)


def annotate(evaluation: Evaluation, **columns: str) -> Evaluation:
    """Return one system's evaluation with its row of a runs table added to every table."""
    listed = [evaluation.signature["systems"][0] | columns]
    tables = {table: getattr(evaluation, table).assign(**columns) for table in ("summary", "items", "counts")}
    return dataclasses.replace(evaluation, signature=evaluation.signature | {"systems": listed}, **tables)
