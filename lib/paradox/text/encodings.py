"""From the bytes of a file to UTF-8. No encoding is guessed, since most bytes are valid in many."""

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
SHIFT = "\x1b$"  # by which ISO 2022 leaves ASCII, in bytes that are valid UTF-8 too
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xfd7zXZ", b"BZh91AY", b"%PDF-", b"{\\rtf")


@contextlib.contextmanager
def by_default(encoding: str) -> Iterator[None]:
    """Make `encoding` the default of `as_utf8`, also in the notebooks that a command runs."""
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


def as_utf8(data: bytes, name: object, encoding: str = "") -> bytes:
    """Return a file's text as UTF-8 without a byte-order mark. `name` is for the messages.

    `encoding` is for a file that is not UTF-8, -16 or -32, so one command can read files of both kinds.
    """
    if data.startswith(b"\x1f\x8b"):
        data = _unzipped(data, name)
    if len(data) > MOST_LINES and max(data.count(b"\n"), data.count(b"\r")) > MOST_LINES:
        raise InputError(f"{name} has more than the limit of {MOST_LINES:,} lines. Is it the right file?")
    if data.startswith(_NOT_TEXT):
        raise InputError(f"{name} is a zip archive, another archive, a document or a PDF. Save it as text.")
    # JSON's rule tells UTF-8, -16 and -32 apart, by a byte-order mark or else by the first zero bytes.
    for each in filter(None, [json.detect_encoding(data), encoding or os.environ.get(VARIABLE)]):
        try:
            utf8 = _recoded(data, each)
            if b"\0" not in utf8 and SHIFT.encode() not in utf8:
                return utf8
        except LookupError:
            raise InputError(f"There is no text encoding {each!r}. Give one such as windows-1252.") from None
        except UnicodeError:
            pass
    sound, *_ = re.split(f"\0|\ufffd|{re.escape(SHIFT)}", data.decode(each, "replace"), maxsplit=1)
    line = sound.count("\n") + 1
    raise InputError(
        f"{name}, line {line}: not valid {each.upper().removesuffix('-SIG')} text. Save the file as UTF-8, "
        "or name its encoding, as in --encoding windows-1252 (Excel's plain CSV in Western Europe)."
    )


def _recoded(data: bytes, encoding: str) -> bytes:
    if encoding != "utf-8":
        return data.decode(encoding).removeprefix("\ufeff").encode()
    text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    while text.read(2**16):  # which checks it, without a copy of a large file
        pass
    return data


def _unzipped(data: bytes, name: object) -> bytes:
    try:
        with gzip.open(io.BytesIO(data)) as file:
            check_size(file.seek(LARGEST_FILE + 1), f"{name}, unzipped,")  # seeking takes no memory
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file ({error}). Make it again.") from None
