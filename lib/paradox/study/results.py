"""The records: tables that `experiments/` measured, each with a signature of how it was made."""

from pathlib import Path
from typing import Any

import pandas as pd

from paradox.text.files import read_json, read_table, write_json, write_table
from paradox.text.tables import with_numbers

FORMAT = 1
RECORDED = Path(__file__).with_name("recorded")


def recorded(name: str) -> pd.DataFrame:
    """Read a record's table."""
    return with_numbers(read_table(RECORDED / f"{name}.tsv"))


def of_size(name: str, size: str) -> str:
    """Return the name of the record `name` of the model `desk-SIZE`."""
    return name if size == "full" else f"{name}-{size}"


def signature(name: str) -> dict[str, Any]:
    """Read a record's settings."""
    return read_json(RECORDED / f"{name}.json", FORMAT)


def record(name: str, table: pd.DataFrame, settings: dict[str, Any]) -> None:
    """Store `table` in the package, with its `settings`."""
    write_table(RECORDED / f"{name}.tsv", table)
    write_json(RECORDED / f"{name}.json", settings | {"format": FORMAT})
