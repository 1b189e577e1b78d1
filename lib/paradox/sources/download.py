"""Fetch a public file from the mirror, the cache or GitHub, and verify it on every read."""

import functools
import gzip
import hashlib
import os
import re
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import requests
from filelock import FileLock
from tqdm import tqdm

from paradox.errors import InputError, ToolError
from paradox.text.files import make_folder, read_table

ATTEMPTS = 3
TIMEOUT_SECONDS = 30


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
        if self.path:
            return f"https://raw.githubusercontent.com/{self.location}"
        return f"https://github.com/{self.repository}/archive/{self.commit}.tar.gz"


@functools.cache
def catalogue() -> dict[str, Source]:
    table = read_table(Path(__file__).with_name("catalogue.tsv"))
    return {row["name"]: Source(**row) for row in table.to_dict("records")}


def cache_folder() -> Path:
    return Path(os.environ.get("PARADOX_CACHE") or platformdirs.user_cache_dir("paradox")).expanduser()


def fetch(source: Source, url: str | None = None) -> dict[str, bytes]:
    """The verified content, by path within the repository. `url` replaces the address on GitHub."""
    if mirror := os.environ.get("PARADOX_MIRROR"):
        path = Path(mirror).expanduser() / source.location
        remedy = f"Put a copy of {source.url} there, or unset PARADOX_MIRROR to download it."
        if not path.is_file():
            raise InputError(f"The mirror has no {path}. {remedy}")
        if (content := _verified(source, path)) is None:
            raise InputError(f"{path} does not have the expected checksum. {remedy}")
        return content

    path = cache_folder() / "sources" / source.location
    make_folder(path.parent)
    with FileLock(f"{path}.lock"):
        if path.is_file() and (content := _verified(source, path)) is not None:
            return content
        url = url or source.url
        remedy = f"Try again, or set PARADOX_MIRROR to a folder that holds the file as {source.location}."
        with _downloaded(url, path, source.name, remedy) as partial:
            if (content := _verified(source, partial)) is None:
                raise ToolError(f"{url} does not have the expected checksum, so it was discarded. {remedy}")
        return content


def fetch_large(url: str) -> Path:
    """A file outside GitHub, whose checksum is not known. It lies under the last two parts of its address."""
    location = "/".join(url.split("/")[-2:])
    if mirror := os.environ.get("PARADOX_MIRROR"):
        if not (path := Path(mirror).expanduser() / location).is_file():
            raise InputError(f"The mirror has no {path}. Put a copy of {url} there, or unset PARADOX_MIRROR.")
        return path
    path = cache_folder() / "sources" / location
    make_folder(path.parent)
    with FileLock(f"{path}.lock"):
        if not path.is_file():
            with _downloaded(url, path, path.name, f"Try again, or put it at {path}."):
                pass
    return path


@contextmanager
def _downloaded(url: str, path: Path, label: str, remedy: str) -> Iterator[Path]:
    """Yields the file to be checked. Only then does it become `path`."""
    partial = path.with_name(f"{path.name}.part")
    try:
        _download(url, partial, label)
        yield partial
        partial.replace(path)
    except requests.RequestException as error:
        raise ToolError(f"Could not download {url}: {_cause(error)}. {remedy}") from None
    finally:
        partial.unlink(missing_ok=True)


def fetch_file(name: str) -> bytes:
    source = catalogue()[name]
    return fetch(source)[source.path]


def unpack(source: Source, path: Path) -> dict[str, bytes]:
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
    """GitHub does not keep an archive's bytes stable, so an archive's checksum covers its members."""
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


def _download(url: str, target: Path, label: str) -> None:
    for attempt in range(1, ATTEMPTS + 1):
        try:
            with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
                response.raise_for_status()
                total = int(response.headers.get("Content-Length", 0)) or None
                bar = tqdm(desc=label, total=total, unit="B", unit_scale=True, disable=None, leave=False)
                with target.open("wb") as file, bar:
                    for chunk in response.iter_content(1 << 16):
                        bar.update(file.write(chunk))
            return
        except requests.RequestException as error:
            refused = error.response is not None and 400 <= error.response.status_code < 500
            if refused or attempt == ATTEMPTS:
                raise


def _cause(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return f"the transfer was interrupted {ATTEMPTS} times"
    return f"no connection ({type(error).__name__})"
