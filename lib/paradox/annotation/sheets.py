"""The pairs as a spreadsheet to fill in, and the labels of one that was filled in."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import openpyxl
import pandas as pd
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation

from paradox.annotation import taxonomy
from paradox.errors import InputError
from paradox.io.files import write_text
from paradox.io.spreadsheets import read_spreadsheet
from paradox.io.tables import format_table
from paradox.languages.language import gloss
from paradox.text.sentences import normalise

_WIDTHS = {"id": 17, "test": 14, "task": 22, "labels": 26, "note": 20, "labeller": 16}
_HOW = (
    "Put a semicolon between two labels.",
    "Write your name once, in the yellow cell under labeller.",
    "The English in brackets is word by word and model-written. A question mark is an unknown word.",
)
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]{12}Z")  # as the page writes it, which sorts as text

EXPORT_FORMAT = 2  # as the page writes it. Format 1 had neither the column `mark` nor `format`
_COLUMNS = ["id", "labels", "note", "labeller", "exported", "mark", "format"]

Answers = frozenset[tuple[str, str, str]]  # the id, labels and note of each pair that has either


class File(NamedTuple):
    """What one labeller has handed in."""

    path: Path
    signed: str  # the name in it, if any
    exported: str  # the time in it, if any
    answers: Answers
    is_marked: bool  # whether the page gave it a mark, which sheets and exports of format 1 lack
    key: str  # by which it is known again: its mark and name, or without a mark a hash of its content


def write_sheets(pairs: pd.DataFrame, folder: Path, glosses: Mapping[str, str]) -> None:
    """Write sheet.csv and sheet.xlsx, with glosses, and with empty columns for the labels and a name."""
    blank = pairs.reindex(columns=["labeller", *pairs, "labels", "note"], fill_value="")
    for column in ("translation", "variant_translation") if glosses else ():
        english = [" ".join(gloss(word, glosses) or "?" for word in each.split()) for each in blank[column]]
        blank[column] = [f"{each}\n[{words}]" for each, words in zip(blank[column], english, strict=True)]
    text = io.StringIO()
    # Each row stays on one line, so that it can be read again with whatever separator it is saved.
    guarded = csv.reader((line.replace("\n", " ") for line in format_table(blank)), delimiter="\t")
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(guarded)
    write_text(folder / "sheet.csv", "\ufeff" + text.getvalue())  # without the BOM, Excel garbles accents

    book = openpyxl.Workbook()
    book.active.title, book.active.freeze_panes = "pairs", "A2"
    guide = [(name, each.meaning, each.example) for name, each in taxonomy.CATEGORIES.items()]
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
    choices = DataValidation("list", f"guide!$A$2:$A${len(taxonomy.CATEGORIES) + 1}", allow_blank=True)
    choices.add(f"I2:I{len(blank) + 1}")  # under labels. It shows no error, so that two can be typed
    asking = DataValidation(sqref="A2", prompt="Type your name here, once.", showInputMessage=True)
    book.active.add_data_validation(choices), book.active.add_data_validation(asking)
    book.active["A2"].fill = PatternFill("solid", fgColor="FFE699")
    book.active.sheet_view.selection[0].activeCell = book.active.sheet_view.selection[0].sqref = "A2"
    book.save(folder / "sheet.xlsx")


def read_sheet(path: Path) -> pd.DataFrame:
    """Read `_COLUMNS`, indexed by row, from any one sheet of a workbook."""
    table = read_spreadsheet(path, ["id", "labels"])
    table.columns = [heading.strip().lower() for heading in table.columns]
    table = table.loc[:, ~table.columns.duplicated()].reindex(columns=_COLUMNS, fill_value="")
    return table.map(lambda cell: "; ".join(filter(None, cell.strip().splitlines())))


def read_answers(path: Path, tests: Mapping[str, str], is_one_persons: bool) -> Iterator[File]:
    """Read what each labeller in a file says. `tests` has the test of each pair of the sample."""
    if path.name.startswith(("~$", ".~lock.")):  # A spreadsheet program keeps these beside an open file.
        return
    sheet = read_sheet(path)
    if pd.to_numeric(sheet["format"], errors="coerce").max() > EXPORT_FORMAT:
        raise InputError(f"{path} is an export in a format later than {EXPORT_FORMAT}. Upgrade paradox-mt.")
    if not (sheet["labels"] != "").any():
        raise InputError(f"{path} has no labels. Write them in the column labels, and save the file.")
    names = {name.casefold(): name for name in sheet["labeller"].map(normalise) if name}
    sheet["labeller"] = [names.get(normalise(name).casefold(), "") for name in sheet["labeller"]]
    if len(names) < 2 or is_one_persons:  # a name that is written once holds for every row
        sheet["labeller"] = next(iter(names.values()), "")
    given: dict[tuple[str, str], dict[str, tuple[str, str, str]]] = {}
    for line, row in sheet[sheet["labels"] + sheet["note"] != ""].iterrows():
        place, pair, name = f"{path}, row {line}", row["id"].lower(), row["labeller"]
        if pair not in tests:
            raise InputError(f"{place}: this sample has no pair {row['id']!r}. Is it another sample's file?")
        if names and not name:
            raise InputError(f"{place} has no labeller, and other rows have several. Keep one name.")
        answer = pair, ";".join(taxonomy.parse(row["labels"], tests[pair], place)), row["note"]
        if given.setdefault((name, row["mark"]), {}).setdefault(pair, answer) != answer:
            raise InputError(f"{place}: an earlier row has this pair too, with another answer. Keep one.")
    for (name, mark), answers in given.items():
        times = sheet.loc[(sheet["labeller"] == name) & (sheet["mark"] == mark), "exported"]
        time = max(filter(_TIME.fullmatch, times), default="")
        content = repr([name or str(path.resolve()), time, sorted(answers.values())])
        key = f"{mark} {name.casefold()}" if mark else sha256(content.encode()).hexdigest()
        yield File(path, name, time, frozenset(answers.values()), bool(mark), key)
