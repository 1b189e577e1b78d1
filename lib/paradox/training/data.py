"""A prepared data folder, of either recipe: what it holds, and what it was made from."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from paradox.errors import InputError
from paradox.io.files import make_folder, read_json, read_table, write_json

FORMAT = 1  # of origin.json. The desk corpus's folder may lack that file
DESK_ORIGIN = {"recipe": "desk", "corpus": "desk"}


def target_of(data: Path) -> str:
    """Return the code of the language that is not English."""
    codes = (path.name.split(".")[1] for path in data.glob("dict.*.txt"))
    return next((code for code in codes if code != "en"), "nl")


def describe(data: Path) -> dict[str, Any]:
    """Return `pairs` and `data_sha256`, for the card of a run."""
    if (data / "corpus.json").exists():
        stored = read_json(data / "corpus.json", FORMAT)
        return {key: stored[key] for key in ("pairs", "data_sha256")}
    target = target_of(data)
    text = b"".join((data / f"train.en-{target}.{code}").read_bytes() for code in ("en", target))
    return {"pairs": len(read_table(data / "train.tsv")), "data_sha256": hashlib.sha256(text).hexdigest()}


def make_folder_once(folder: Path, write: Callable[[Path], None]) -> None:
    """Have `write` fill a folder, which appears only when complete."""
    if not folder.exists():
        make_folder(partial := folder.with_name(f"{folder.name}.part"))
        write(partial)
        partial.rename(folder)


def make_once(data: Path, write: Callable[[Path], None], origin: dict[str, str] | None = None) -> None:
    """Have `write` fill a data folder, unless it is there. Others wait for it."""

    def write_all(folder: Path) -> None:
        write(folder)
        if origin:
            write_json(folder / "origin.json", {"format": FORMAT, **origin})

    make_folder(data.parent)
    # The runs of one folder are compared with each other, so they may differ in vocabulary but not in corpus.
    if origin:
        for other in data.parent.glob("data*/origin.json"):
            _require_origin(other.parent, origin)
    with FileLock(data.with_name(f".{data.name}.lock")):
        make_folder_once(data, write_all)
    if not (data / "dict.en.txt").exists():
        raise InputError(f"{data} exists and is not a prepared corpus. Choose another --out.")
    if origin:
        _require_origin(data, origin)


def _require_origin(data: Path, origin: dict[str, str]) -> None:
    found = read_json(data / "origin.json", FORMAT) if (data / "origin.json").exists() else DESK_ORIGIN
    if other := [key for key in origin if found.get(key) != origin[key]]:
        raise InputError(f"{data} was prepared for another {other[0]}. Choose another --out.")


def make_sizes(full: Path, sizes: list[str], derive: Callable[[Path, str, Path], None]) -> dict[str, Path]:
    """Return the data folder of each size. `derive(full, size, folder)` fills another from the full one."""
    folders = {size: full if size == "full" else full.with_name(f"{full.name}-{size}") for size in sizes}
    for size, folder in folders.items():
        make_once(folder, functools.partial(derive, full, size))
    return folders
