"""Lines, tables and JSON on disk. A file is replaced whole or not at all."""

import hashlib
import io
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from paradox.errors import InputError
from paradox.io.encodings import LARGEST_FILE, as_utf8, check_size
from paradox.io.tables import format_table, parse_table

LONGEST_LINE = 100_000  # characters
_BUFFER = 2**20  # bytes that are written at once


def split_lines(data: bytes, name: object, saved: bool = False, encoding: str | None = None) -> list[str]:
    """Decode as `as_utf8` does, and split at LF alone (not U+2028 or a lone CR). Empty lines stay.

    What a person `saved` may also end all its lines in CR.
    """
    data = as_utf8(data, name, encoding)
    if saved and b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    lines = [line.decode().removesuffix("\n").removesuffix("\r") for line in io.BytesIO(data)]
    if lines and len(longest := max(lines, key=len)) > LONGEST_LINE:
        raise InputError(
            f"{name}, line {lines.index(longest) + 1}: {len(longest):,} characters, where the limit is "
            f"{LONGEST_LINE:,}. Give one sentence per line."
        )
    return lines


def read_bytes(path: Path) -> bytes:
    """Read a file or a pipe, up to the limit on size."""
    try:
        check_size(path.stat().st_size, path)
        with path.open("rb") as file:
            data = file.read() if path.is_file() else file.read(LARGEST_FILE + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a readable file.") from None
    check_size(len(data), path)
    return data


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """Read the lines of a text file, as a person or a program saved it. See `encoding_of`."""
    return split_lines(read_bytes(path), path, saved=True, encoding=encoding)


def make_folder(path: Path) -> None:
    """Make a folder and those above it, unless they exist."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot use {path} as a folder: {error.strerror}. Choose another path.") from None


def write_text(path: Path, text: str) -> None:
    """Write UTF-8, making any folder that is missing."""
    _write(path, [text])


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write UTF-8, with a line feed after each line."""
    _write(path, (f"{line}\n" for line in lines))


def _write(path: Path, texts: Iterable[str]) -> None:
    make_folder(path.parent)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with partial.open("w", _BUFFER, encoding="utf-8", errors="backslashreplace", newline="") as file:
            file.writelines(texts)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another folder.") from None
    finally:
        partial.unlink(missing_ok=True)


def read_table(path: Path, columns: Sequence[str] = ()) -> pd.DataFrame:
    """Read a table with at least `columns`. Every cell is a string."""
    return parse_table(read_bytes(path), path, columns)


def write_table(path: Path, table: pd.DataFrame) -> None:
    """Write a TSV in which no cell is a formula."""
    write_lines(path, format_table(table))


def read_json(path: Path, newest_format: int) -> dict[str, Any]:
    """Read a JSON object whose `format` this release knows."""
    try:
        content = json.loads(as_utf8(read_bytes(path), path))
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
    """Write a JSON object, indented."""
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def hash_files(paths: Iterable[Path]) -> str:
    """Return one SHA-256 of all the files."""
    digest = hashlib.sha256()
    for path in paths:
        try:
            with path.open("rb") as file:
                while block := file.read(2**20):
                    digest.update(block)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Make it readable.") from None
    return digest.hexdigest()
