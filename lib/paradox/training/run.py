"""Start, follow and resume trainings."""

import dataclasses
import json
import logging
import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from tqdm import tqdm

from paradox.errors import InputError, ToolError
from paradox.io.files import make_folder, write_json
from paradox.systems.model import CARD_FORMAT, read_card
from paradox.training.data import describe
from paradox.training.desk import MOST_SUBWORDS, write_shortlist
from paradox.training.folder import RunFolder
from paradox.training.recipes import NO_CAP, Recipe

# glibc returns each large tensor to the kernel and faults it in again at the next update.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**32)}
_ONE_MACHINE = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo", "OMP_NUM_THREADS": "1"}

logger = logging.getLogger(__name__)


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """Hold the lock of a folder, or refuse if another training has it."""
    make_folder(folder.parent)
    try:
        with FileLock(folder.with_name(f".{folder.name}.lock"), timeout=0):
            yield
    except Timeout:
        remedy = "Wait for it, or choose another --out."
        raise InputError(f"Another training is using {folder}. {remedy}") from None


def train(
    data: Path,
    recipe: Recipe,
    seed: int,
    folder: Path,
    progress: bool = True,
    processes: int | None = 1,
    device: str = "auto",
) -> RunFolder:
    """Train in `folder`, or go on where it stopped, and export the model. Only `max_updates` may change."""
    processes = count_processes(recipe, processes, device)
    run = RunFolder(folder)
    with sole_use(folder):
        settings = _claim(run, data, recipe, seed)
        _follow(run, data, recipe, progress, 1 if run.finished(recipe) else processes, device)
        if (run.staging / "model.bin").exists() and not recipe.by_epoch and recipe.subwords <= MOST_SUBWORDS:
            write_shortlist(data, run.staging / "vmap.txt")
        _write_card(run, run.staging, settings, run.updates(), run.steps_to_export(recipe))
        for step in run.milestones():
            _write_card(run, run.milestone(step), settings, step, [step])
        shutil.rmtree(run.model, ignore_errors=True)
        run.staging.rename(run.model)
    return run


def _claim(run: RunFolder, data: Path, recipe: Recipe, seed: int) -> dict[str, Any]:
    """Record what this folder trains, and refuse to continue a training of something else."""
    settings = {"format": CARD_FORMAT, **dataclasses.asdict(recipe), "seed": seed, **describe(data)}
    if earlier := read_card(run.path):
        earlier |= dataclasses.asdict(Recipe.of(earlier))
        fixed = [key for key in settings if key not in ("format", "max_updates")]
        if changed := [key for key in fixed if earlier.get(key) != settings[key]]:
            raise InputError(f"{run.path} holds a training with another {changed[0]}. Choose another --out.")
    write_json(run.path / "training.json", settings)
    return settings


def _write_card(
    run: RunFolder, model: Path, settings: dict[str, Any], step: int, averaged: list[int]
) -> None:
    """Record in an exported `model` how it was trained, up to that `step`."""
    seconds = float(run.curve().set_index("step").at[step, "seconds"])
    outcome = {"updates": step, "seconds": seconds, "averaged_steps": averaged}
    write_json(model / "training.json", settings | outcome)


def count_processes(recipe: Recipe, wanted: int | None, device: str) -> int:
    """Return how many processes share a run, and refuse what this machine's GPUs cannot do.

    Unless a number is `wanted`, the paper's recipe takes one for each GPU, and a small one just one.
    """
    if not recipe.by_epoch:
        wanted = wanted or 1
    if device == "cpu" or (device == "auto" and wanted == 1):
        return wanted or 1
    gpus = _gpus()
    if device == "cuda" and not gpus:
        raise ToolError(
            "PyTorch finds no GPU that works. Install a build for it, or train with --device cpu."
        )
    if wanted and 0 < gpus < wanted:
        raise InputError(
            f"--processes {wanted} needs a GPU for each, and PyTorch finds {gpus}. "
            "Ask for fewer, or train with --device cpu."
        )
    return wanted or gpus or 1


def _gpus() -> int:
    """Count the GPUs that work, in another process, since PyTorch would hold its memory here."""
    program = (
        "import torch, paradox.cores; paradox.cores.torch_device('cuda'); print(torch.cuda.device_count())"
    )
    command = [sys.executable, "-c", program]
    return int(subprocess.run(command, capture_output=True, text=True, check=False).stdout or 0)


def _follow(run: RunFolder, data: Path, recipe: Recipe, progress: bool, processes: int, device: str) -> None:
    """Start the workers, log what they print, and show their progress until they end."""
    command = [sys.executable, "-m", "paradox.training.worker", str(run.path.resolve()), str(data.resolve())]
    environment = KEEP_FREED_MEMORY | (_ONE_MACHINE if processes > 1 else {}) | dict(os.environ)
    run.meeting_point.unlink(missing_ok=True)
    log_path, line = run.path / "fairseq.log", ""
    cap = None if recipe.max_updates == NO_CAP else recipe.max_updates
    done = run.updates()
    with ExitStack() as stack:
        log = stack.enter_context(log_path.open("a", encoding="utf-8", buffering=1))
        hidden = None if progress else True  # with None, tqdm shows it on a terminal alone
        bar = stack.enter_context(tqdm(None, run.path.name, cap, initial=done, unit="update", disable=hidden))
        workers = []
        for rank in range(processes):
            worker = subprocess.Popen(
                [*command, str(rank), str(processes), device],
                stdin=subprocess.PIPE,
                stdout=log if rank else subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=environment | {"PYTHONUNBUFFERED": "1"},
                encoding="utf-8",
                errors="replace",
            )
            workers.append(stack.enter_context(worker))
        for worker in workers:
            threading.Thread(target=_fail_together, args=(worker, workers), daemon=True).start()
        for line in workers[0].stdout or ():
            log.write(line)
            if "| train_inner | {" in line:
                bar.update(int(float(json.loads(line[line.index("{") :])["num_updates"])) - bar.n)
            elif "| WARNING | paradox." in line:
                logger.warning("%s: %s", run.path.name, line.rpartition(" | ")[2].strip())
            elif progress and "| valid | {" in line:
                stats = json.loads(line[line.index("{") :])
                place = f"update {stats['valid_num_updates']}" + (f" of at most {cap}" if cap else "")
                tqdm.write(f"{run.path.name}: {place}, validation loss {stats['valid_nll_loss']}", sys.stderr)
        statuses = [worker.wait() for worker in workers]
    if status := max(statuses, key=lambda status: (status > 0, abs(status))):
        ending = log_path.read_bytes()[-5000:].decode(errors="replace")
        if re.search("out of memory|can't allocate memory|MemoryError", ending):
            raise ToolError(
                f"The training ran out of memory: see {log_path}. Close other programs, or try --device cpu, "
                "or share each batch between more --processes. The same command resumes."
            )
        raise ToolError(
            f"fairseq stopped with status {status}: {line.strip()[:300]}\n"
            f"Its log is {log_path}. The same command resumes from the last checkpoint."
        )


def _fail_together(worker: subprocess.Popen, workers: list[subprocess.Popen]) -> None:
    """Kill all workers if this one fails. They would wait for it for ever."""
    if worker.wait():
        for each in workers:
            each.kill()
