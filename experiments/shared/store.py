"""Write a record, signed with the commit and the rules that made it."""

import hashlib
import subprocess
from pathlib import Path
from typing import Any

import pandas as pd

from paradox.book import PROJECT
from paradox.scoring import rules
from paradox.study import results
from paradox.study.series import RUN
from paradox.text.files import read_lines
from paradox.training.recipes import TRAIN_SIZES

EXPERIMENTS = Path(__file__).parents[1]


def commit() -> str:
    """Name the commit that is checked out, with `+changes` if its code has been edited since."""

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=PROJECT, capture_output=True, text=True).stdout.strip()

    name = git("rev-parse", "--short", "HEAD") or "unknown"
    return f"{name}+changes" if git("status", "--porcelain", "--", "lib/*.py", "experiments/*.py") else name


def table_hash(name: str) -> str:
    """Hash the lines of a record's table."""
    return hashlib.sha256("\n".join(read_lines(results.RECORDED / f"{name}.tsv")).encode()).hexdigest()


def save(name: str, table: pd.DataFrame, settings: dict[str, Any], by: str = "") -> None:
    """Write a record, in place of any earlier one. It is `by` the experiment with which its name starts."""
    results.record(name, table, settings)
    made = {"commit": commit(), "rules_version": rules.VERSION, "table_sha256": table_hash(name)}
    results.record(name, table, {"experiment": by or name.partition("-")[0]} | settings | made)


def save_runs(name: str, table: pd.DataFrame, settings: dict[str, Any]) -> None:
    """Add the rows of some runs to a record, and keep those of the others. They go by size and seed."""
    if (results.RECORDED / f"{name}.tsv").exists():
        earlier, signed = results.recorded(name), results.signature(name)
        others = earlier[~earlier.set_index(RUN).index.isin(table.set_index(RUN).index)]
        if len(others):
            if changed := [key for key in settings if signed.get(key) != settings[key]]:
                raise SystemExit(f"The runs in {name} had another {changed[0]}. Delete that record first.")
            table = pd.concat([others, table])
    place = table["group"].str.split().str[0].map(TRAIN_SIZES.index)
    ordered = table.assign(place=place.array).sort_values(["place", *RUN], kind="stable")
    save(name, ordered.drop(columns="place"), settings)
