"""Lines, tables and JSON on disk. A file is replaced whole or not at all."""

import codecs
import csv
import io
import itertools
import json
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from paradox.errors import InputError

# A spreadsheet runs a cell that starts with = + - or @. A leading apostrophe keeps it text, and
# text that starts with an apostrophe gets one too, so that reading can undo the guard exactly.
_NEEDS_GUARD = ("=", "+", "-", "@", "\t", "\r", "'")
_NEEDS_QUOTES = re.compile(r'[\t\r\n"]')


def decode(data: bytes, name: object) -> str:
    """UTF-8, or UTF-16 with a byte-order mark. `name` is for the error message."""
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        text = data.decode("utf-16" if utf16 else "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: byte 0x{data[error.start]:02x} is not valid {error.encoding.upper()}. "
            "Save the file as plain UTF-8 text."
        ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}, line {line}: found a NUL byte. Save the file as plain UTF-8 text.")
    return text


def split_lines(data: bytes, name: object) -> list[str]:
    """Only LF ends a line (U+2028 and a lone CR do not), and empty lines keep their place."""
    lines = decode(data, name).split("\n")
    if lines[-1] == "":
        lines.pop()
    return [line.removesuffix("\r") for line in lines]


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a readable file.") from None


def read_lines(path: Path) -> list[str]:
    return split_lines(read_bytes(path), path)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot use {path} as a folder: {error.strerror}. Choose another path.") from None


def write_text(path: Path, text: str) -> None:
    make_folder(path.parent)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        partial.write_bytes(text.encode())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another folder.") from None
    finally:
        partial.unlink(missing_ok=True)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, "".join(f"{line}\n" for line in lines))


def parse_table(data: bytes, name: object, columns: Sequence[str] = ()) -> pd.DataFrame:
    """A TSV with at least `columns`. Every cell is a string: "NA" and "007" stay as they are."""
    reader = csv.reader(io.StringIO(decode(data, name), newline=""), delimiter="\t")
    try:
        rows = [(reader.line_num, row) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: {error}. Check its quotation marks.") from None
    wanted = {column.lower(): column for column in columns}
    header = [wanted.get(cell.strip().lower(), cell) for cell in rows[0][1]] if rows else []
    if twice := [column for column in columns if header.count(column) > 1]:
        raise InputError(f"{name}, line 1: two columns are called {twice[0]}. Keep one.")
    if missing := [column for column in columns if column not in header]:
        raise InputError(
            f"{name}, line 1: no column {', '.join(missing)}. "
            f"Expected a tab-separated header with: {', '.join(columns)}."
        )
    for line, row in rows:
        if len(row) != len(header):
            raise InputError(
                f"{name}, line {line}: {len(row)} cells, but the header has {len(header)}. "
                "Separate cells with one tab."
            )
    cells = [[_unguard(cell) for cell in row] for _, row in rows[1:]]
    return pd.DataFrame(cells, columns=header, dtype=object)


def read_table(path: Path, columns: Sequence[str] = ()) -> pd.DataFrame:
    return parse_table(read_bytes(path), path, columns)


def write_table(path: Path, table: pd.DataFrame) -> None:
    rows = itertools.chain([table.columns], table.itertuples(index=False))
    write_lines(path, ("\t".join(map(_cell, row)) for row in rows))


def _cell(value: object) -> str:
    if isinstance(value, str):
        text = f"'{value}" if value.startswith(_NEEDS_GUARD) else value
        # Python's csv writer leaves a lone CR unquoted, and its reader then ends the row there.
        return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
    if pd.isna(value):
        return ""
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_NEEDS_GUARD) else cell


def read_json(path: Path, newest_format: int) -> dict[str, Any]:
    """A JSON object whose `format` this release can read."""
    try:
        content = json.loads(decode(read_bytes(path), path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not JSON ({error.msg}). Restore the file.") from None
    if not isinstance(content, dict) or not isinstance(content.get("format"), int):
        raise InputError(f'{path}: expected a JSON object with a whole number under "format".')
    if content["format"] > newest_format:
        raise InputError(
            f"{path} has format {content['format']}, and this release reads up to {newest_format}. "
            "Upgrade paradox-mt."
        )
    return content


def write_json(path: Path, content: dict[str, Any]) -> None:
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")
