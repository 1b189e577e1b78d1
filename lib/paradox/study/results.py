"""Numbers that ship with the package: the paper's, and those that `experiments/record.py` recorded."""

from pathlib import Path
from typing import Any

import pandas as pd

from paradox.text.files import read_json, read_table, write_json, write_table

FORMAT = 1
RECORDED = Path(__file__).with_name("recorded")
_PUBLISHED = Path(__file__).with_name("published")
_TEXT_COLUMNS = ("template", "word", "system", "source")


def published(name: str) -> pd.DataFrame:
    """`digits` is of McCoy et al. (2019), `tre` of Andreas (2019), and the rest of Dankers et al. (2022)."""
    return _typed(read_table(_PUBLISHED / f"{name}.tsv"))


def published_rates(test: str) -> pd.DataFrame:
    """`test condition data size value`. For idioms, the rate at the last epoch that the authors scored."""
    if test == "idioms":
        last = published("literal").groupby(["size", "data"], sort=False).tail(1)
        return last.drop(columns="epoch").assign(test=test, condition="literal")
    rates = published("consistency")
    return rates[rates["test"] == test]


def recorded(name: str) -> pd.DataFrame:
    return _typed(read_table(RECORDED / f"{name}.tsv"))


def of_size(name: str, size: str) -> str:
    """The name of a record of `desk-small`, `desk-medium` or `desk-full`."""
    return name if size == "full" else f"{name}-{size}"


def signature(name: str) -> dict[str, Any]:
    return read_json(RECORDED / f"{name}.json", FORMAT)


def record(name: str, table: pd.DataFrame, settings: dict[str, Any]) -> None:
    write_table(RECORDED / f"{name}.tsv", table)
    write_json(RECORDED / f"{name}.json", settings | {"format": FORMAT})


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    for column in table.columns.difference(_TEXT_COLUMNS):
        numbers = pd.to_numeric(table[column], errors="coerce")
        if numbers.notna().any() and (numbers.notna() | (table[column] == "")).all():
            table[column] = numbers
    return table
