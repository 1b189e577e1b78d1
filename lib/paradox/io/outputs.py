"""The rule for every output folder: replace only what we wrote, refuse before writing, write all or nothing.

A hidden file in the folder lists what we wrote there, by its hash. A flag to overwrite would not do: it
cannot tell our own earlier files from those that a user has edited or put there.
"""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from paradox.errors import InputError
from paradox.io.files import hash_files, make_folder, read_json, write_json

FORMAT = 1
LEDGER = ".paradox-files.json"
LOCK = ".paradox-files.lock"


def written(folder: Path) -> dict[str, list[str]]:
    """Return, for each file that we wrote in `folder`, the hashes that it may have."""
    if not (folder / LEDGER).is_file():
        return {}
    listed = read_json(folder / LEDGER, FORMAT).get("files", {})
    return {name: listed[name] for name in listed if ".." not in name and not Path(name).is_absolute()}


def claim(folder: Path, names: Iterable[str], *, inputs: Sequence[Path | None] = ()) -> None:
    """Refuse if one of `names` is there and is not as we wrote it, or is one of the command's `inputs`."""
    ours, given = written(folder), [path.resolve() for path in inputs if path]
    for name in names:
        path = folder / name
        if path.resolve() in given:
            raise InputError(f"{path} is an input, and would be replaced. Choose another --out.")
        if not (path.exists() or path.is_symlink()):
            continue
        if not path.is_file() or hash_files([path]) not in ours.get(name, []):
            raise InputError(
                f"{path} exists, and paradox did not write it or it was changed since. "
                "Nothing was replaced. Move it, or choose another --out."
            )


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Keep other processes from writing in `folder`, and clear away what a killed one left there."""
    make_folder(folder)
    lock = FileLock(folder.resolve() / LOCK, timeout=0, is_singleton=True)  # which this process may nest
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another run is writing in {folder}. Wait for it, or choose another --out."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}. Choose another folder.") from None
    try:
        if lock.lock_counter == 1:
            for left in folder.glob(".part-????????"):  # as `writing` names them
                shutil.rmtree(left, ignore_errors=True)
        yield
    finally:
        if lock.lock_counter == 1:
            (folder / LOCK).unlink(missing_ok=True)
        lock.release()


@contextmanager
def writing(folder: Path, names: Sequence[str]) -> Iterator[Path]:
    """Yield an empty folder whose files then move to `folder`. Any of `names` that it lacks is removed."""
    claim(folder, names)
    with holding(folder), tempfile.TemporaryDirectory(prefix=".part-", dir=folder) as temporary:
        staging = folder / Path(temporary).name
        try:
            yield staging
        except InputError as error:
            raise InputError(str(error).replace(str(staging), str(folder))) from None
        files = (path for path in staging.rglob("*") if path.is_file())
        new = {path.relative_to(staging).as_posix(): [hash_files([path])] for path in files}
        claim(folder, [*names, *new])
        earlier = written(folder)
        # Both hashes are listed while the files move, so that a kill then leaves them ours.
        either = {name: earlier.get(name, []) + hashes for name, hashes in new.items()}
        write_json(folder / LEDGER, {"format": FORMAT, "files": earlier | either})
        for name in new:
            make_folder((folder / name).parent)
            (staging / name).replace(folder / name)
        for name in set(names) - new.keys():
            (folder / name).unlink(missing_ok=True)
        others = {name: hashes for name, hashes in earlier.items() if name not in names}
        write_json(folder / LEDGER, {"format": FORMAT, "files": dict(sorted((others | new).items()))})
