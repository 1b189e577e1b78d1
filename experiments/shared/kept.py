"""The weights that outlast their runs: those that ship, and those in `experiments/weights/`."""

import gzip
import hashlib
import shutil
from pathlib import Path

from paradox import suites, systems
from paradox.systems import System

WEIGHTS = Path(__file__).parents[1] / "weights"
CHECKPOINT = ("medium", 1, 500)  # the one that is kept, for the checks: group, seed and step
MOST_BYTES = 70_000_000  # in that folder, since every clone carries it


def by_hash() -> dict[str, Path]:
    """Return the folder of each kept model, by the `weights_sha256` that records name."""
    files = [*systems.MODELS.rglob("model.bin"), *WEIGHTS.glob("*/model.bin")]
    return {hashlib.sha256(path.read_bytes()).hexdigest(): path.parent for path in files}


def checkpoint() -> System:
    """Load the `CHECKPOINT`."""
    group, seed, step = CHECKPOINT
    return systems.load(f"ct2:{WEIGHTS / f'{group}-seed{seed}-step{step}'}")


def size_of(folder: Path) -> int:
    """Count the bytes of all files under `folder`."""
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def keep(run: Path) -> None:
    """Copy a run's final model, unless it is kept already or there is no room."""
    if hashlib.sha256((run / "model/model.bin").read_bytes()).hexdigest() in by_hash():
        return
    if size_of(WEIGHTS) + size_of(run / "model") > MOST_BYTES:
        raise SystemExit(f"{WEIGHTS} has no room for {run.name}. Keep its translations instead.")
    shutil.copytree(
        run / "model", WEIGHTS / run.name, ignore=shutil.ignore_patterns("vmap.txt"), dirs_exist_ok=True
    )


def keep_translations(name: str, model: Path) -> None:
    """Of a model whose weights are not kept, keep what it makes of `paradox export --size 1`."""
    system = systems.load(f"ct2:{model}")
    if system.settings["weights_sha256"] not in by_hash():
        lines = system.translate(suites.load(size=1).lines())
        (WEIGHTS / "translations").mkdir(exist_ok=True)
        text = "".join(f"{line}\n" for line in lines).encode()
        (WEIGHTS / "translations" / f"{name}.txt.gz").write_bytes(gzip.compress(text, mtime=0))
