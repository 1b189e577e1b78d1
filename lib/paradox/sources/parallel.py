"""The public English-Dutch parallel text, as lists of sentence pairs."""

import io
import zipfile

from paradox.sources.authors import aligned
from paradox.sources.download import catalogue, fetch, fetch_file
from paradox.text.files import split_lines


def test_set(name: str) -> list[tuple[str, ...]]:
    """(English, Dutch) of `flores`, `ntrex` or `tatoeba-test`."""
    names = (f"{name}-en", f"{name}-nl")
    return aligned({each: fetch_file(each) for each in names}, *names)


def tatoeba() -> list[tuple[str, ...]]:
    """(English, Dutch) of the manythings.org export."""
    with zipfile.ZipFile(io.BytesIO(fetch_file("tatoeba"))) as archive:
        return [tuple(line.split("\t")[:2]) for line in split_lines(archive.read("nld.txt"), "nld.txt")]


def mt_idioms() -> list[tuple[str, ...]]:
    """(English, Dutch, OPUS-MT's Dutch) of Dankers, Lucas and Titov (2022)."""
    files = fetch(catalogue()["mt-idioms"])
    stems = sorted(name.removesuffix(".en") for name in files if name.endswith(".en"))
    return [row for stem in stems for row in aligned(files, f"{stem}.en", f"{stem}.nl", f"{stem}_pred.txt")]
