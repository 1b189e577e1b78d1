"""Parallel text too large for memory: the Tatoeba Challenge's archive, or a user's two files."""

import contextlib
import functools
import gzip
import hashlib
import io
import itertools
import tarfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from paradox.errors import InputError
from paradox.io.download import fetch_large
from paradox.io.encodings import NO_TEXT, encoding_of, undecodable
from paradox.io.files import LONGEST_LINE

# The paper names no release. This one's count, over 8 and over 64, gives the sizes that it reports.
TATOEBA_URL = "https://object.pouta.csc.fi/Tatoeba-Challenge-v2020-07-28/eng-nld.tar"
TATOEBA_PAIRS = 68_662_490
FLORES_URL = "https://dl.fbaipublicfiles.com/flores101/dataset/flores101_dataset.tar.gz"


@dataclass(frozen=True)
class Side:
    """A file, or the member of a tar archive with that base name. Either may be gzipped."""

    path: Path
    member: str = ""

    def __str__(self) -> str:
        return f"{self.member} in {self.path}" if self.member else str(self.path)

    def lines(self) -> Iterator[str]:
        """Yield each line, with its line end."""
        number = 0
        try:
            with contextlib.ExitStack() as stack:
                file = self._open(stack.enter_context)
                encoding = encoding_of(file.peek(4)[:4], None if self.member else "").removesuffix("-sig")
                text = io.TextIOWrapper(file, encoding, "surrogateescape", newline="\n")
                while line := text.readline(LONGEST_LINE):
                    number += 1
                    if len(line) == LONGEST_LINE:
                        raise InputError(
                            f"{self}, line {number} is no sentence. Give text, one sentence per line."
                        )
                    if NO_TEXT.search(line):
                        raise UnicodeError
                    line.encode()  # fails where a byte was escaped, and unlike the decoder knows its line
                    yield line
        except UnicodeError:
            raise undecodable(self, number, encoding) from None
        except (OSError, EOFError, zlib.error, tarfile.TarError) as error:
            cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
            raise InputError(f"Cannot read {self}: {cause}. Give a whole, readable file.") from None

    def _open(self, keep: Callable) -> io.BufferedReader:
        if self.member:
            archive = keep(tarfile.open(self.path))  # noqa: SIM115
            named = (each for each in archive if each.isfile() and Path(each.name).name == self.member)
            if (found := next(named, None)) is None:
                raise InputError(f"{self.path} has no {self.member}. Give the archive as it was released.")
            file = archive.extractfile(found)
        else:
            file = keep(self.path.open("rb"))
        is_gzipped = file.peek(2)[:2] == b"\x1f\x8b"
        return io.BufferedReader(keep(gzip.GzipFile(fileobj=file))) if is_gzipped else file


@dataclass(frozen=True)
class Parallel:
    """A text and its translation, line by line."""

    source: Side
    target: Side

    def pairs(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[str, str]]:
        """Yield the pairs from `start` up to `stop`."""
        return itertools.islice(zip(self.source.lines(), self.target.lines(), strict=False), start, stop)

    def whole(self) -> list[tuple[str, str]]:
        """All pairs in memory, once `survey` has checked the two sides."""
        return list(self.pairs(0, self.survey[0]))

    @functools.cached_property
    def survey(self) -> tuple[int, str]:
        """The number of pairs, and a hash of the text. Sides of unequal length are refused."""
        digest, counts = hashlib.sha256(), []
        for side in (self.source, self.target):
            count = last_with_text = 0
            for count, line in enumerate(side.lines(), 1):
                digest.update(line.encode())
                last_with_text = count if line.strip() else last_with_text
            counts.append((count, last_with_text))
        pairs = min(count for count, _ in counts)
        if any(last > pairs for _, last in counts) or not pairs:  # blank lines at the end are forgiven
            raise InputError(
                f"{self.source} has {counts[0][0]} lines, and {self.target} has {counts[1][0]}. "
                "Give two files in which the same line holds a sentence and its translation."
            )
        return pairs, digest.hexdigest()


def tatoeba() -> Parallel:
    """Fetch the paper's training text."""
    archive = fetch_large(TATOEBA_URL)
    return Parallel(Side(archive, "train.src.gz"), Side(archive, "train.trg.gz"))


def flores_dev() -> Parallel:
    """Fetch the paper's validation text."""
    archive = fetch_large(FLORES_URL)
    return Parallel(Side(archive, "eng.dev"), Side(archive, "nld.dev"))
