"""Start, follow and resume trainings."""

import dataclasses
import hashlib
import importlib.util
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from tqdm import tqdm

from paradox.errors import InputError, ToolError
from paradox.text.files import make_folder, read_json, read_table, write_json
from paradox.training.corpus import Corpus
from paradox.training.folder import RunFolder
from paradox.training.recipes import Recipe
from paradox.training.subwords import write_data

FORMAT = 1  # of training.json, which a run and its exported model both hold

# glibc returns each large tensor to the kernel and faults it in again at the next update.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**32)}


def fairseq_available() -> bool:
    return importlib.util.find_spec("fairseq") is not None


def require_fairseq() -> None:
    if not fairseq_available():
        raise ToolError(
            "Training needs fairseq, which is not installed. "
            "Install micromamba, mamba or conda, and run `make setup` in the project's folder."
        )


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    make_folder(folder.parent)
    try:
        with FileLock(folder.with_name(f".{folder.name}.lock"), timeout=0):
            yield
    except Timeout:
        raise InputError(
            f"Another training is using {folder}. Wait for it, or choose another --out."
        ) from None


def prepare(make_corpus: Callable[[], Corpus], recipe: Recipe, data: Path) -> None:
    """Write the data folder, unless it is there. It appears only when it is complete."""
    with sole_use(data):
        if (data / "subwords.model").exists():
            return
        if data.exists():
            raise InputError(f"{data} exists and is not a prepared corpus. Choose another --out.")
        partial = data.with_name(f"{data.name}.part")
        write_data(make_corpus(), recipe.subwords, partial)
        partial.rename(data)


def train(data: Path, recipe: Recipe, seed: int, folder: Path, progress: bool = True) -> RunFolder:
    """Train in `folder`, or go on where it stopped, and export the model. Only `max_updates` may change."""
    require_fairseq()
    run = RunFolder(folder)
    with sole_use(folder):
        settings = _claim(run, data, recipe, seed)
        _follow(run, data, recipe, seed, progress)
        last = run.curve().iloc[-1]
        outcome = {
            "updates": int(last["step"]),
            "seconds": float(last["seconds"]),
            "averaged_steps": run.steps_to_average(),
        }
        write_json(run.staging / "training.json", settings | outcome)
        shutil.rmtree(run.model, ignore_errors=True)
        run.staging.rename(run.model)
    return run


def _claim(run: RunFolder, data: Path, recipe: Recipe, seed: int) -> dict[str, Any]:
    """Record what this folder trains, and refuse to continue a training of something else."""
    text = b"".join((data / f"train.en-nl.{code}").read_bytes() for code in ("en", "nl"))
    settings = {
        "format": FORMAT,
        **dataclasses.asdict(recipe),
        "seed": seed,
        "pairs": len(read_table(data / "train.tsv")),
        "data_sha256": hashlib.sha256(text).hexdigest(),
    }
    path = run.path / "training.json"
    if path.exists():
        earlier = read_json(path, FORMAT)
        if changed := [key for key in settings if key != "max_updates" and earlier.get(key) != settings[key]]:
            raise InputError(f"{run.path} holds a training with another {changed[0]}. Choose another --out.")
    write_json(path, settings)
    return settings


def _follow(run: RunFolder, data: Path, recipe: Recipe, seed: int, progress: bool) -> None:
    command = [sys.executable, "-m", "paradox.training.worker", str(run.path.resolve()), str(data.resolve())]
    command += [json.dumps(dataclasses.asdict(recipe)), str(seed)]
    log_path = run.path / "fairseq.log"
    bar = tqdm(
        desc=run.path.name,
        total=recipe.max_updates,
        initial=max(run.saved_steps(), default=0),
        unit="update",
        disable=None if progress else True,
    )
    worker = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=_KEEP_FREED_MEMORY | dict(os.environ) | {"PYTHONUNBUFFERED": "1"},
        encoding="utf-8",
        errors="replace",
    )
    assert worker.stdout is not None
    line = ""
    with worker, bar, log_path.open("a", encoding="utf-8", buffering=1) as log:
        for line in worker.stdout:
            log.write(line)
            if "| train_inner | {" in line:
                bar.update(int(float(json.loads(line[line.index("{") :])["num_updates"])) - bar.n)
            elif progress and "| valid | {" in line:
                stats = json.loads(line[line.index("{") :])
                done = f"update {stats['valid_num_updates']} of at most {recipe.max_updates}"
                tqdm.write(f"{run.path.name}: {done}, validation loss {stats['valid_nll_loss']}", sys.stderr)
        worker.wait()
    if worker.returncode:
        raise ToolError(
            f"fairseq stopped with status {worker.returncode}: {line.strip()[:300]}\n"
            f"Its log is {log_path}. The same command resumes from the last checkpoint."
        )
