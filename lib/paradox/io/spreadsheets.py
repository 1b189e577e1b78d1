"""A table that a person made: an Excel workbook, or any text that a spreadsheet saves."""

import csv
import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import pandas as pd

from paradox.errors import InputError
from paradox.io.files import read_bytes
from paradox.io.tables import TITLE_ROWS, parse_sheet

_LAST_ROW, _LAST_COLUMN = 2**20, 100  # Excel has no more rows
_LARGEST_WORKBOOK = 100_000_000  # bytes
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,2})(\d+):[A-Z]+(\d+)""")


def read_spreadsheet(
    path: Path, columns: Sequence[str], optional: Sequence[str] = (), encoding: str = ""
) -> pd.DataFrame:
    """Read a table as `parse_sheet` does, indexed by row."""
    data = read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        data, encoding = _as_text(data, path, columns), "utf-8"
    try:
        return parse_sheet(data, path, columns, ragged=True, optional=optional, encoding=encoding)
    except InputError as error:
        raise InputError(str(error).replace(f"{path}, line", f"{path}, row")) from None


def _as_text(data: bytes, path: Path, columns: Sequence[str]) -> bytes:
    """Return the one sheet of a workbook that has the `columns`, as a TSV."""
    from openpyxl.reader.excel import ExcelReader  # which takes a moment, and most tables are text

    try:
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _LARGEST_WORKBOOK:
            raise InputError(f"{path}, unzipped, is over the limit of {_LARGEST_WORKBOOK:,} bytes. Use CSV.")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # about styles and extensions that it passes over
            reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
            reader.read()
            xml = {
                sheet.name: reader.archive.read(file.target) for sheet, file in reader.parser.find_sheets()
            }
            sheets = {sheet.title: _rows(sheet, xml[sheet.title]) for sheet in reader.wb.worksheets}
    except InputError:
        raise
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError, OSError, ParseError):
        raise InputError(f"{path} is not a whole Excel workbook. Save it again as xlsx or CSV.") from None
    titles = [
        title
        for title, rows in sheets.items()
        if any(set(columns) <= {cell.strip().lower() for cell in row} for row in rows[: TITLE_ROWS + 1])
    ]
    if len(titles) != 1:
        found = f"the sheets {' and '.join(titles)} both have" if titles else "no sheet has"
        raise InputError(f"{path}: {found} the columns {' and '.join(columns)}. Keep one sheet with them.")
    csv.writer(text := io.StringIO(), delimiter="\t", quoting=csv.QUOTE_ALL).writerows(sheets[titles[0]])
    return text.getvalue().encode()


def _rows(sheet: Any, xml: bytes) -> list[list[str]]:
    """Return a sheet's cells. One that is merged over several rows holds for each that has other text."""
    from openpyxl.utils import column_index_from_string

    sheet.reset_dimensions()  # or one far cell would make every row that wide
    rows = [
        ["" if cell is None else str(cell).replace("_x000D_", "") for cell in row[:_LAST_COLUMN]]
        for row in itertools.islice(sheet.iter_rows(values_only=True), _LAST_ROW)
    ]
    # openpyxl lists merged cells only in its other mode, which makes an object of every cell that they cover.
    for letters, first, last in _MERGED.findall(xml):
        column, merged = column_index_from_string(letters.decode()) - 1, rows[int(first) - 1 : int(last)]
        for row in filter(any, merged[1:]):
            row += [""] * (column + 1 - len(row))
            row[column : column + 1] = merged[0][column : column + 1] or [""]
    return rows
