"""The cache: public files, which are verified on every read, and the translations and parses of sentences."""

import functools
import gzip
import hashlib
import logging
import os
import re
import sqlite3
import sys
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import requests
from filelock import FileLock

from paradox.errors import InputError, ToolError
from paradox.io.files import make_folder, read_table

ATTEMPTS = 3
TIMEOUT_SECONDS = 30
LOCK_SECONDS = 6 * 3600  # to wait for another process that is fetching or making the same file
_REMEDY = "Try again, or set PARADOX_MIRROR to a folder that holds the file as"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """One file of a repository at a fixed commit or, without a `path`, the members of its archive."""

    name: str
    repository: str
    commit: str
    path: str
    members: str  # a regular expression
    sha256: str
    licence: str
    credit: str

    @property
    def location(self) -> str:
        """Where the file lies under a mirror or the cache."""
        return f"{self.repository}/{self.commit}" + (f"/{self.path}" if self.path else ".tar.gz")

    @property
    def url(self) -> str:
        """Its address on GitHub."""
        if self.path:
            return f"https://raw.githubusercontent.com/{self.location}"
        return f"https://github.com/{self.repository}/archive/{self.commit}.tar.gz"


@functools.cache
def catalogue() -> dict[str, Source]:
    """Read the list of public sources, by name."""
    table = read_table(Path(__file__).with_name("catalogue.tsv"))
    return {row["name"]: Source(**row) for row in table.to_dict("records")}


def cache_folder() -> Path:
    """Return the folder for downloads, translations and parses."""
    return Path(os.environ.get("PARADOX_CACHE") or platformdirs.user_cache_dir("paradox")).expanduser()


def fetch(source: Source, url: str | None = None) -> dict[str, bytes]:
    """Return the verified content, by path within the repository. `url` replaces the address on GitHub."""
    if mirrored := _mirrored(source.location, source.url):
        if (content := _verified(source, mirrored)) is None:
            raise InputError(
                f"{mirrored} does not have the expected checksum. Put a copy of {source.url} there."
            )
        return content
    path, url = cache_folder() / "sources" / source.location, url or source.url
    if path.is_file() and (content := _verified(source, path)) is not None:
        return content
    path.unlink(missing_ok=True)
    if (content := _verified(source, _downloaded(source.location, url))) is None:
        path.unlink()
        raise ToolError(f"{url} does not have the expected checksum. {_REMEDY} {source.location}.")
    return content


def fetch_large(url: str) -> Path:
    """Return a file from outside GitHub, whose checksum is not known.

    It lies under its address's last two parts.
    """
    location = "/".join(url.split("/")[-2:])
    return _mirrored(location, url) or _downloaded(location, url)


def _mirrored(location: str, url: str) -> Path | None:
    if not (mirror := os.environ.get("PARADOX_MIRROR")):
        return None
    if not (path := Path(mirror).expanduser() / location).is_file():
        raise InputError(f"The mirror has no {path}. Put a copy of {url} there, or unset PARADOX_MIRROR.")
    return path


def _downloaded(location: str, url: str) -> Path:
    """Return the cached file, which pooch downloads whole or not at all if it is missing."""
    import pooch

    folder = cache_folder() / "sources"
    store = pooch.create(
        folder, "", registry={location: None}, urls={location: url}, retry_if_failed=ATTEMPTS - 1
    )
    make_folder((folder / location).parent)
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=TIMEOUT_SECONDS)
    try:
        with FileLock(folder / f"{location}.lock", timeout=LOCK_SECONDS):
            return Path(store.fetch(location, downloader=downloader))
    except requests.RequestException as error:
        cause = "no connection, or it was interrupted"
        if error.response is not None:
            cause = f"status {error.response.status_code}"
        raise ToolError(f"Could not download {url} ({cause}). {_REMEDY} {location}.") from None


def fetch_file(name: str) -> bytes:
    """Return the verified bytes of a source that is one file."""
    source = catalogue()[name]
    return fetch(source)[source.path]


def unpack(source: Source, path: Path) -> dict[str, bytes]:
    """Read the source's file, or the wanted members of its archive, without verifying."""
    if source.path:
        return {source.path: path.read_bytes()}
    content = {}
    with tarfile.open(path, "r:gz") as archive:
        for member in archive:
            name = member.name.partition("/")[2]  # GitHub puts everything under REPO-COMMIT/
            if member.isfile() and re.fullmatch(source.members, name):
                file = archive.extractfile(member)
                assert file is not None
                content[name] = file.read()
    return content


def checksum(source: Source, content: dict[str, bytes]) -> str:
    """Hash a source's content. GitHub does not keep an archive's bytes stable, so this covers its members."""
    if source.path:
        return hashlib.sha256(content[source.path]).hexdigest()
    listing = "".join(f"{hashlib.sha256(content[name]).hexdigest()}  {name}\n" for name in sorted(content))
    return hashlib.sha256(listing.encode()).hexdigest()


def _verified(source: Source, path: Path) -> dict[str, bytes] | None:
    try:
        content = unpack(source, path)
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile):
        return None
    return content if checksum(source, content) == source.sha256 else None


class Store:
    """An SQLite `table` with the columns `key` and `value`.

    One that does not work costs time, and no result. `diskcache` does not serve: it cannot read the caches
    that users have, and it unpickles what it finds.
    """

    def __init__(self, file: str, table: str, key: str, value: str) -> None:
        self.path, self.table, self.key, self.value = cache_folder() / file, table, key, value
        self.warned = False

    def read(self, sentences: Iterable[str]) -> dict[str, str]:
        """Return what is stored for those of `sentences` that are there."""
        query = f"SELECT {self.key}, {self.value} FROM {self.table} WHERE {self.key} = ?"
        with self._forgiving(), closing(self._connect()) as database:
            return dict(filter(None, (database.execute(query, [each]).fetchone() for each in sentences)))
        return {}

    def write(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Store all `pairs`, or none."""
        with self._forgiving(), closing(self._connect()) as database, database:
            database.executemany(f"INSERT OR REPLACE INTO {self.table} VALUES (?, ?)", pairs)

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self.path, timeout=60)
        database.execute(
            f"CREATE TABLE IF NOT EXISTS {self.table} ({self.key} TEXT PRIMARY KEY, {self.value} TEXT)"
        )
        return database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if not self.warned:
                logger.warning("Cannot use the cache %s (%s). Going on without it.", self.path, error)
            self.warned = True
            if type(error) is sqlite3.DatabaseError:  # damaged, and not merely locked or read-only
                with suppress(OSError):
                    self.path.unlink()
