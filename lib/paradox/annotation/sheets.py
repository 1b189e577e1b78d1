"""The pairs as a spreadsheet to fill in, and the labels of one that was filled in."""

import csv
import io
import itertools
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import openpyxl
import pandas as pd
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font

from paradox.annotation import taxonomy
from paradox.errors import InputError
from paradox.text.files import read_bytes, write_text
from paradox.text.tables import format_table, parse_sheet

_WIDTHS = {"id": 17, "test": 14, "word": 12, "labels": 26, "note": 20}
_LAST_ROW, _LAST_COLUMN = 200_000, 100
_LARGEST_WORKBOOK = 100_000_000  # bytes


def write_sheets(pairs: pd.DataFrame, folder: Path) -> None:
    """Write sheet.csv and sheet.xlsx, with empty columns for the labels."""
    blank = pairs.assign(labels="", note="")
    text = io.StringIO()
    guarded = csv.reader((f"{line}\n" for line in format_table(blank)), delimiter="\t")
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(guarded)
    write_text(folder / "sheet.csv", "\ufeff" + text.getvalue())  # without the mark, Excel garbles accents

    book = openpyxl.Workbook()
    book.active.title, book.active.freeze_panes = "pairs", "B2"
    guide = [(name, *category) for name, category in taxonomy.CATEGORIES.items()]
    guide += [("", rule, "") for rule in (*taxonomy.RULES, "Put a semicolon between two labels.")]
    tables = (blank, pd.DataFrame(guide, columns=["category", "meaning", "example"]))
    for sheet, table in zip((book.active, book.create_sheet("guide")), tables, strict=True):
        for number, row in enumerate([table.columns, *table.to_numpy()], 1):
            for place, value in enumerate(row, 1):
                cell = sheet.cell(number, place, ILLEGAL_CHARACTERS_RE.sub("", value) or None)
                cell.data_type, cell.number_format = "s", "@"  # never a formula, also after an edit
                cell.alignment, cell.font = Alignment(vertical="top", wrap_text=True), Font(bold=number == 1)
        for cell in sheet[1]:
            sheet.column_dimensions[cell.column_letter].width = _WIDTHS.get(cell.value, 38)
    book.save(folder / "sheet.xlsx")


def read_sheet(path: Path) -> pd.DataFrame:
    """Read `id labels note labeller`, indexed by row. A workbook may have them on any one of its sheets."""
    data = read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        data = _as_text(data, path)
    try:
        table = parse_sheet(data, path, ["id", "labels"], ragged=True)
    except InputError as error:
        raise InputError(str(error).replace(f"{path}, line", f"{path}, row")) from None
    table.columns = [heading.strip().lower() for heading in table.columns]
    table = table.loc[:, ~table.columns.duplicated()]
    return table.reindex(columns=["id", "labels", "note", "labeller"], fill_value="").map(str.strip)


def _as_text(data: bytes, path: Path) -> bytes:
    """Return the one sheet of a workbook that has the columns `id` and `labels`, as a TSV."""
    try:
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _LARGEST_WORKBOOK:
            raise InputError(
                f"{path}, unzipped, is over the limit of {_LARGEST_WORKBOOK:,} bytes. Save it as CSV."
            )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # about styles and extensions that it passes over
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {sheet.title: _rows(sheet) for sheet in book.worksheets}
    except InputError:
        raise
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError, OSError, ParseError):
        raise InputError(f"{path} is not a whole Excel workbook. Save it again as xlsx or CSV.") from None
    texts = {}
    for title, rows in sheets.items():
        if any({"id", "labels"} <= {cell.strip().lower() for cell in row} for row in rows[:31]):
            csv.writer(text := io.StringIO(), delimiter="\t").writerows(rows)
            texts[title] = text.getvalue().encode()
    if len(texts) != 1:
        found = f"the sheets {' and '.join(texts)} both have" if texts else "no sheet has"
        raise InputError(f"{path}: {found} the columns id and labels. Keep one sheet with them.")
    return texts.popitem()[1]


def _rows(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # or one far cell would make every row that wide
    rows = itertools.islice(sheet.iter_rows(values_only=True), _LAST_ROW)
    return [
        ["" if cell is None else re.sub(r"(_x000D_)?[\r\n]+", "; ", str(cell)) for cell in row[:_LAST_COLUMN]]
        for row in rows
    ]
