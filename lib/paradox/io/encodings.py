"""From the bytes of a file to UTF-8. No legacy encoding is guessed, since most bytes are valid in many."""

import contextlib
import gzip
import io
import json
import os
import re
import zlib
from collections.abc import Iterator

from paradox.errors import InputError

LARGEST_FILE = 2**30  # bytes, also once unzipped; a translation of the paper's whole suite has a tenth of it
MOST_LINES = 20_000_000
DECODED_TWICE = re.compile("Ã[\x80-\xbfŸ„–œ]|â€[™œ˜“”ž\x9d]")  # UTF-8 that was read as Windows-1252
VARIABLE = "PARADOX_ENCODING"
# No text holds a zero, or the escape by which ISO 2022 leaves ASCII. Both are valid UTF-8.
NO_TEXT = re.compile("\0|\x1b\\$")
_WITH_A_MARK = ("utf-8-sig", "utf-16", "utf-32")
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xfd7zXZ", b"BZh91AY", b"%PDF-", b"{\\rtf")


@contextlib.contextmanager
def by_default(encoding: str) -> Iterator[None]:
    """Make `encoding` that of the user's files, also in the notebooks that a command runs."""
    encoding_of(b"", encoding)  # refuses an unknown one now
    before = os.environ.get(VARIABLE, "")
    os.environ[VARIABLE] = encoding or before
    try:
        yield
    finally:
        os.environ[VARIABLE] = before


def check_size(size: int, name: object) -> None:
    """Refuse more bytes than `LARGEST_FILE`."""
    if size > LARGEST_FILE:
        raise InputError(f"{name} is larger than the limit of {LARGEST_FILE:,} bytes. Is it the right file?")


def encoding_of(start: bytes, named: str | None) -> str:
    """Return the encoding that a byte-order mark at the `start` declares, or else the one that is `named`.

    An empty name stands for the default of the command. None is for a file that we wrote or fetched.
    """
    unicode = json.detect_encoding(start)
    if named is None or unicode in _WITH_A_MARK:
        return unicode
    chosen = named or os.environ.get(VARIABLE) or unicode
    try:
        "text".encode(chosen)
    except LookupError:
        raise InputError(f"There is no text encoding {chosen!r}. Give one such as windows-1252.") from None
    return chosen


def as_utf8(data: bytes, name: object, encoding: str | None = None) -> bytes:
    """Return a file's text as UTF-8 without a byte-order mark. `name` is for the messages."""
    if data.startswith(b"\x1f\x8b"):
        data = _unzipped(data, name)
    if len(data) > MOST_LINES and max(data.count(b"\n"), data.count(b"\r")) > MOST_LINES:
        raise InputError(f"{name} has more than the limit of {MOST_LINES:,} lines. Is it the right file?")
    if data.startswith(_NOT_TEXT):
        raise InputError(f"{name} is a zip archive, another archive, a document or a PDF. Save it as text.")
    chosen = encoding_of(data, encoding)
    try:
        text = data.decode(chosen)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(chosen, "replace")
        raise undecodable(name, before.count("\n") + 1, chosen) from None
    if encoding is not None and (found := NO_TEXT.search(text)):
        raise undecodable(name, text.count("\n", 0, found.start()) + 1, chosen)
    return text.removeprefix("\ufeff").encode(errors="replace")


def undecodable(name: object, line: int, encoding: str) -> InputError:
    """Return the error for a line that is no text in that encoding."""
    return InputError(
        f"{name}, line {line}: not valid {encoding.upper().removesuffix('-SIG')} text. Fix that line. "
        "Only if the whole file is in another encoding, name it, as in --encoding windows-1252 (Excel's "
        "plain CSV in Western Europe)."
    )


def _unzipped(data: bytes, name: object) -> bytes:
    try:
        with gzip.open(io.BytesIO(data)) as file:
            check_size(file.seek(LARGEST_FILE + 1), f"{name}, unzipped,")  # seeking takes no memory
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file ({error}). Make it again.") from None
