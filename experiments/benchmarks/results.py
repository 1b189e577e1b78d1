"""A benchmark's result: a Markdown table that a page of the book includes."""

import pandas as pd

from experiments.benchmarks.machine import machine
from experiments.shared.store import commit
from paradox.book import PROJECT
from paradox.book.prose import count
from paradox.text.files import write_text

FOLDER = PROJECT / "book/reference/measured"


def save(name: str, table: pd.DataFrame) -> None:
    """Print and keep a table, with the machine and the commit. Its columns are named for a reader."""
    cells = table.astype(object).map(_cell).rename(columns=lambda text: text[0].upper() + text[1:])
    used = machine()
    made = f"Recorded on {count(used['cores'], 'core')} of {used['processor']}, at commit `{commit()}`."
    print(text := f"{cells.to_markdown(index=False, disable_numparse=True)}\n\n{made}\n")
    write_text(FOLDER / f"{name}.txt", text)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{float(f'{value:.3g}'):,g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
