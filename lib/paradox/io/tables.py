"""Tables as text: written as TSV, and read also as a spreadsheet or an editor saves them.

The reader is `csv`. pandas would make an index of a cell too many, and drop the marks of `"Stop," he says.`
"""

import csv
import functools
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import pandas as pd

from paradox.errors import InputError, did_you_mean
from paradox.io.encodings import as_utf8

TITLE_ROWS = 30  # the most rows that may stand above the header
# A spreadsheet runs a cell that starts with = + - or @. A leading apostrophe keeps it text, and
# text that starts with an apostrophe gets one too, so that reading can undo the guard exactly.
_NEEDS_GUARD = re.compile(r"['\t\r]|\s*[-=+@＝＋－＠]")
_INNER_FORMULA = re.compile(r"[,;] *[-=+@]")  # some spreadsheets split at commas and semicolons too
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"([^"]*(?:""[^"]*)*)"(?![^\t\r\n])')  # of a TSV
# With other scripts' commas and semicolons.
_LIST_MARK = re.compile("[,;|\r\n，；｜、､﹐﹑﹔،؛՝߸၊፣፤᠂᠈꓾꘍\u037e]")
_SEPARATOR = re.compile(r"(?!(?<=\d),\d{3}\b)[,;](?! )|[.?!][,;]")  # and not a comma as prose has it
_ROWS_AT_ONCE = 20_000
_ENGLISH_HEADINGS = ("source", "src", "english", "en", "input")


def split_list(cell: str) -> list[str]:
    """Return the words that a cell lists."""
    return [" ".join(part.split()) for part in _LIST_MARK.split(cell) if part.strip()]


def parse_table(data: bytes, name: object, columns: Sequence[str] = ()) -> pd.DataFrame:
    """Parse a table with at least `columns`. Every cell is a string: "NA" and "007" stay as they are."""
    return parse_sheet(data, name, columns).reset_index(drop=True)


def parse_sheet(
    data: bytes,
    name: object,
    columns: Sequence[str],
    ragged: bool = False,
    optional: Sequence[str] = (),
    encoding: str | None = None,
    prose: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Parse a table, indexed by row. A `ragged` one may have been typed, and a row may lack its last cells.

    The header is the first row that has the `columns`, in any case, between tabs, semicolons or commas.
    It may have any of the `optional` ones too, and a heading that is nearly one of them is refused.
    `prose` are the columns whose text may have commas of its own. By default all may.
    """
    data = as_utf8(data, name, encoding)
    delimiter, start, header = _header(data, name, columns, optional)
    unused = set(optional) - set(header)
    for heading in header:
        if heading not in (*columns, *optional) and (hint := did_you_mean(_plain(heading), unused, 0.8)):
            raise InputError(f"{name}, line {start}: unknown column {heading!r}.{hint}")
    text_of = functools.cache(_unguard)  # a suite repeats most of its cells, and each is kept once
    lines, cells = [], []
    has_prose = prose is None or any(column in header for column in prose)
    for line, row in _rows(data, name, delimiter, start, ragged, has_prose):
        if line == start:
            headings = row
        if line == start or (ragged and row == headings):  # tables that were joined repeat their header
            continue
        if len(row) != len(header):
            if "".join(row[len(header) :]).strip() or (len(row) < len(header) and not ragged):
                raise InputError(
                    f"{name}, line {line}: {len(row)} cells, but the header has {len(header)}. "
                    f"Separate cells with one {delimiter!r}, and put quotes around a cell that holds one."
                )
            row = (row + [""] * len(header))[: len(header)]
        lines.append(line)
        cells.append(tuple(map(text_of, row)))
    return pd.DataFrame(cells, lines, header, dtype=object)


def parse_pairs(data: bytes, name: object, encoding: str = "") -> list[tuple[str, str]]:
    """Parse two columns, English and its translation. A header is known by its name for the English one."""
    data = as_utf8(data, name, encoding)
    first_line = b"".join(data.lstrip().splitlines()[:1])
    delimiter = "\t"
    if b"\t" not in first_line:
        delimiter = ";" if len(next(csv.reader([first_line.decode()], delimiter=";"), [])) > 1 else ","
    pairs = []
    for line, row in _rows(data, name, delimiter, 1, typed=True):
        cells = [_unguard(cell).strip() for cell in row if cell.strip()]
        if len(cells) != 2:
            raise InputError(
                f"{name}, line {line}: expected 2 cells, a sentence and its translation, and found "
                f"{len(cells)}. Put a tab between them."
            )
        pairs.append((cells[0], cells[1]))
    if pairs and _plain(pairs[0][0]) in _ENGLISH_HEADINGS:
        pairs = pairs[1:]
    elif pairs and _plain(pairs[0][1]) in _ENGLISH_HEADINGS:
        pairs = [(english, translation) for translation, english in pairs[1:]]
    if not pairs:
        raise InputError(f"{name} has no pairs. Give a sentence and its translation on each line.")
    return pairs


def one_column(lines: list[str], name: object, is_csv: bool) -> list[str]:
    """Return the sentences in some lines, without any quotation marks that a spreadsheet put around them."""
    cells = [_QUOTED_CELL.fullmatch(line.strip()) for line in lines]
    bare = [line for line, cell in zip(lines, cells, strict=True) if not cell]
    quoted = [cell[1] for cell in cells if cell]
    # Outside a CSV, they may be those of quoted speech. But only a spreadsheet writes a mark twice.
    is_excels = is_csv or any('""' in cell for cell in quoted)
    for number, (line, cell) in enumerate(zip(lines, cells, strict=True), 1):
        has_two_cells = is_csv and not cell and _SEPARATOR.search(line)
        if "\t" in line.strip() or has_two_cells:
            raise InputError(
                f"{name} is a table, since line {number} has more than one cell. Give one sentence per line, "
                "or pairs with --suite."
            )
    if not is_excels:
        return lines
    if stray := next((line for line in bare if '"' in line), None):
        raise InputError(
            f"{name}, line {lines.index(stray) + 1}: its quotation marks may be the text's or a "
            "spreadsheet's. Save the sentences as plain text, one per line."
        )
    return [cell[1].replace('""', '"') if cell else line for line, cell in zip(lines, cells, strict=True)]


def _rows(
    data: bytes, name: object, delimiter: str, start: int, typed: bool, has_prose: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Yield (number, cells) for each row from `start` that is not empty. A person may have `typed` them."""
    quote = None if typed and delimiter == "\t" and not _has_quoting(data.decode(), name, start) else '"'
    lines = data.splitlines() if typed and delimiter != "\t" else []
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    reader = csv.reader(text, delimiter=delimiter, quotechar=quote, strict=True, skipinitialspace=bool(lines))
    number, lines_before = 0, 0
    is_spaced = f"{delimiter} ".encode() in b"".join(lines[start - 1 : start])
    try:
        for number, row in enumerate(reader, 1):
            as_typed = b" ".join(lines[lines_before : reader.line_num])  # a quoted cell may span lines
            lines_before = reader.line_num
            may_be_unclear = has_prose and lines and number > start
            if may_be_unclear and _has_own_mark(as_typed.decode(), delimiter, is_spaced):
                raise InputError(
                    f"{name}, line {number}: a {delimiter!r} may separate two cells, or belong to the text. "
                    "Put quotes around a cell that holds one, and no space after one that separates."
                )
            if number >= start and any(map(str.strip, row)):
                yield number, row
    except csv.Error as error:
        raise InputError(
            f"{name}, line {number + 1}: a cell does not end as it should ({error}). Close its quotation "
            "mark. To keep one in the text, write it twice, and put the whole cell in quotes."
        ) from None


def _has_own_mark(line: str, delimiter: str, is_spaced: bool) -> bool:
    """Whether one delimiter of a line stands as in a sentence or in "1,000 men", and another does not.

    Under a header that `is_spaced`, a quoted cell may still follow its delimiter at once.
    """
    line = re.sub('"[^"]*"', '""', line)
    in_text = rf"[\w)’]{delimiter} [^\s{delimiter}]|\d,\d{{3}}(?: \w|[.?!](?!\d))"
    rest, count = re.subn(in_text, "", line)
    return count > 0 and bool(re.search(delimiter + (r'[^\s"]' if is_spaced else r"\S"), rest))


def _has_quoting(text: str, name: object, header: int) -> bool:
    """Whether a TSV's quotation marks enclose cells, as programs write them, or are the sentences' own."""
    cells, rest = _QUOTED_CELL.findall(text), _QUOTED_CELL.sub("", text)
    if '"' in rest:  # which no program leaves bare
        return any('""' in cell for cell in cells)
    are_all_quoted = any(line.startswith('"') for line in text.split("\n", header)[:header])
    is_excels = "," not in rest and all("," in cell for cell in cells)  # it quotes each cell with a comma
    if are_all_quoted or is_excels or not any(cells) or any(map(_needs_quotes, cells)):
        return True
    line = text.partition('"')[0].count("\n") + 1
    raise InputError(
        f"{name}, line {line}: the quotation marks around a cell may be the table's or the text's. "
        "Remove them or, to keep them, write three at each end."
    )


def _header(
    data: bytes, name: object, columns: Sequence[str], optional: Sequence[str]
) -> tuple[str, int, list[str]]:
    """Find the delimiter, the row of the header, and its cells."""
    wanted = {_plain(column): column for column in (*columns, *optional)}
    nearest: tuple[int, Sequence[str]] = (1, columns)
    top = data[: 2**16].decode(errors="ignore")
    for delimiter in "\t;,":
        rows = csv.reader(io.StringIO(top, newline=""), delimiter=delimiter, skipinitialspace=True)
        filled = ((line, row) for line, row in enumerate(rows, 1) if any(map(str.strip, row)))
        for line, row in itertools.islice(filled, TITLE_ROWS + 1):
            header = [wanted.get(_plain(cell), cell) for cell in row]
            if twice := [column for column in wanted.values() if header.count(column) > 1]:
                raise InputError(f"{name}, line {line}: two columns are called {twice[0]}. Keep one.")
            if not (missing := [column for column in columns if column not in header]):
                return delimiter, line, header
            nearest = min(nearest, (line, missing), key=lambda pair: len(pair[1]))
    if not columns:
        return "\t", 0, []
    raise InputError(
        f"{name}, line {nearest[0]}: no column {', '.join(nearest[1])}. Expected a header with "
        f"{', '.join(columns)}, between tabs, semicolons or commas."
    )


def _plain(heading: str) -> str:
    return "_".join(heading.lower().replace("-", " ").split())


def format_table(table: pd.DataFrame) -> Iterator[str]:
    """Yield the lines of a TSV."""
    yield "\t".join(map(_cell, table.columns))
    for start in range(0, len(table), _ROWS_AT_ONCE):
        part = table.iloc[start : start + _ROWS_AT_ONCE]
        yield from map("\t".join, zip(*(_column(column.tolist()) for _, column in part.items()), strict=True))


def _column(values: list[object]) -> list[str]:
    if len(set(map(type, values)) - {type(pd.NA)}) > 1:  # 1, 1.0 and True would share a key
        return list(map(_cell, values))
    return list(map(functools.cache(_cell), values))


def _cell(value: object) -> str:
    if isinstance(value, str):
        text = f"'{value}" if not value[:1].isalnum() and _NEEDS_GUARD.match(value) else value
        return '"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text
    if pd.isna(value):
        return ""
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _needs_quotes(text: str) -> bool:
    """Python's csv writer would leave a lone CR unquoted, and its reader then ends the row there."""
    if '"' in text or "\t" in text or "\n" in text or "\r" in text:
        return True
    has_sign = "-" in text or "=" in text or "+" in text or "@" in text  # far quicker than the pattern
    return has_sign and bool(_INNER_FORMULA.search(text))


def _unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _NEEDS_GUARD.match(cell, 1) else cell


def with_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """Convert each column that holds only numbers and empty cells, unless it names things."""
    for column in table.columns.difference(["template", "word", "system", "source"]):
        with suppress(ValueError):
            if (numbers := pd.to_numeric(table[column])).notna().any():
                table[column] = numbers
    return table


def as_text(table: pd.DataFrame) -> str:
    """Lay a table out for a terminal."""
    return str(table.to_string(index=False, float_format="{:.2f}".format, na_rep="-"))
