"""The pairs as a spreadsheet to fill in, and the labels of one that was filled in."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from paradox.annotation import taxonomy
from paradox.figures.tables import gloss
from paradox.text.files import write_text
from paradox.text.spreadsheets import read_spreadsheet
from paradox.text.tables import format_table

_WIDTHS = {"id": 17, "test": 14, "word": 12, "labels": 26, "note": 20, "labeller": 16}
_HOW = (
    "Put a semicolon between two labels.",
    "Write your name once, in the yellow cell under labeller.",
    "The English in brackets is word by word and model-written. A question mark is an unknown word.",
)


def write_sheets(pairs: pd.DataFrame, folder: Path, glosses: Mapping[str, str] | None = None) -> None:
    """Write sheet.csv and sheet.xlsx, with empty columns for the labels and a name. The second is glossed."""
    blank = pairs.assign(labels="", note="", labeller="")
    text = io.StringIO()
    guarded = csv.reader((f"{line}\n" for line in format_table(blank)), delimiter="\t")
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(guarded)
    write_text(folder / "sheet.csv", "\ufeff" + text.getvalue())  # without the mark, Excel garbles accents

    for column in ("translation", "variant_translation") if glosses else ():
        english = [
            " ".join(gloss(word, glosses or {}) or "?" for word in each.split()) for each in blank[column]
        ]
        blank[column] = [f"{each}\n[{words}]" for each, words in zip(blank[column], english, strict=True)]
    book = openpyxl.Workbook()
    book.active.title, book.active.freeze_panes = "pairs", "B2"
    guide = [(name, *category) for name, category in taxonomy.CATEGORIES.items()]
    guide += [("", rule, "") for rule in (*taxonomy.RULES, *_HOW)]
    tables = (blank, pd.DataFrame(guide, columns=["category", "meaning", "example"]))
    for sheet, table in zip((book.active, book.create_sheet("guide")), tables, strict=True):
        for number, row in enumerate([table.columns, *table.to_numpy()], 1):
            for place, value in enumerate(row, 1):
                cell = sheet.cell(number, place, ILLEGAL_CHARACTERS_RE.sub("", value) or None)
                cell.data_type, cell.number_format = "s", "@"  # never a formula, also after an edit
                cell.alignment, cell.font = Alignment(vertical="top", wrap_text=True), Font(bold=number == 1)
        for cell in sheet[1]:
            sheet.column_dimensions[cell.column_letter].width = _WIDTHS.get(cell.value, 38)
    _add_prompts(book.active, list(blank.columns), len(blank))
    book.save(folder / "sheet.xlsx")


def _add_prompts(sheet: Any, columns: list[str], rows: int) -> None:
    """Offer the labels in a list, and open the sheet on the cell that asks for a name."""
    labels, name = (get_column_letter(columns.index(each) + 1) for each in ("labels", "labeller"))
    choices = DataValidation("list", f"guide!$A$2:$A${len(taxonomy.CATEGORIES) + 1}", allow_blank=True)
    choices.add(f"{labels}2:{labels}{rows + 1}")  # it shows no error, so that two labels can be typed
    asking = DataValidation(promptTitle="Your name", prompt="Type it here, once.", showInputMessage=True)
    asking.add(f"{name}2")
    sheet.add_data_validation(choices), sheet.add_data_validation(asking)
    sheet[f"{name}2"].fill = PatternFill("solid", fgColor="FFE699")
    sheet.sheet_view.selection[-1].activeCell = sheet.sheet_view.selection[-1].sqref = f"{name}2"


def read_sheet(path: Path) -> pd.DataFrame:
    """Read `id labels note labeller`, indexed by row. A workbook may have them on any one of its sheets."""
    table = read_spreadsheet(path, ["id", "labels"])
    table.columns = [heading.strip().lower() for heading in table.columns]
    table = table.loc[:, ~table.columns.duplicated()]
    return table.reindex(columns=["id", "labels", "note", "labeller"], fill_value="").map(_in_one_line)


def _in_one_line(cell: str) -> str:
    return "; ".join(filter(None, cell.strip().splitlines()))
