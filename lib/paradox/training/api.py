"""`paradox.train`: check what a user asks for, and train it."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from paradox import systems
from paradox.errors import DEVICES, POSITIVE, SEEDS, InputError, Values, is_text, one_of
from paradox.io import encodings
from paradox.io.files import read_table
from paradox.training import grid, paper
from paradox.training.own import OwnFiles
from paradox.training.recipes import PAPER_SEEDS, PAPER_TRAIN_SIZES, RECIPES, STEADY_SETTINGS, TRAIN_SIZES

_FOLDERS = Values("the path of a folder", lambda path: isinstance(path, os.PathLike) or is_text(path))


def train(
    out: str | Path,
    *,
    recipe: str = "desk",
    train_size: str | Sequence[str] | None = None,
    seeds: int | Sequence[int] | None = None,
    files: Sequence[str | Path] | None = None,
    valid_files: Sequence[str | Path] | None = None,
    language: str = "nl",
    encoding: str = "",
    device: str = "auto",
    processes: int | None = None,
    slurm: bool = False,
    steady: bool = False,
    progress: bool = True,
    **settings: Any,
) -> pd.DataFrame:
    """Train a translator for each size and seed, as `paradox train` does. The same call resumes it.

    Args:
        out: The folder for the data and the runs. Calls with other settings can share it.
        recipe: `desk`, `paper` for the paper's corpus and model, or `toy` for a tiny language.
        train_size: `small`, `medium`, `full` or `large`, or a list of them. The desk recipe takes `full`.
        seeds: A seed, or a list of them. The desk recipe takes 1.
        files: Your own text to train on: the English file, and its translation line by line.
        valid_files: Two such files to validate on.
        language: The code of the language of your own translations.
        encoding: Of your files, if they are not UTF-8, -16 or -32.
        device: `auto`, `cpu` or `cuda`.
        processes: How many share a run.
        slurm: Whether to submit each run as a job.
        steady: Whether to train as for `desk-steady`, with rotary positions and a window of 8.
        progress: Whether to print each validation loss.
        **settings: What to change in the recipe, such as `dropout=0.1` or `positions="rotary"`.

    Returns:
        `runs.tsv`, with a row for each finished run in `out`: `system`, `group`, `seed` and `step`.
        Each `system` is a name that `evaluate` takes.

    Example:
        >>> runs = paradox.train("runs/first", recipe="toy", dropout=0.1, max_updates=25, progress=False)
        >>> runs[["group", "seed", "step"]]
                      group  seed  step
        0  full+dropout=0.1     1    25
    """
    one_of(*RECIPES).check(recipe=recipe)
    DEVICES.check(device=device)
    POSITIVE.or_none().check(processes=processes)
    _FOLDERS.check(out=out)
    for name, value in STEADY_SETTINGS.items() if steady else ():
        if settings.get(name) not in (None, value):
            raise InputError(f"--steady sets {name} to {value}. Leave one out.")
        settings[name] = value
    if files is None and (valid_files is not None or language != "nl"):
        raise InputError("--valid-files and --language go with your own text. Give it with --files.")

    whole_study = recipe == "paper" and files is None
    sizes = _listed(train_size, PAPER_TRAIN_SIZES if whole_study else ["full"])
    numbers = _listed(seeds, PAPER_SEEDS if whole_study else [1])
    one_of(*TRAIN_SIZES).or_several().check(train_size=sizes)
    SEEDS.or_several().check(seeds=numbers)
    sizes, numbers = list(dict.fromkeys(sizes)), list(dict.fromkeys(map(int, numbers)))
    if whole_study and all(value is None for value in settings.values()):
        hours, disk = paper.cost(sizes, len(numbers))[["gpu_hours", "disk_gb"]].sum()
        print(f"By a rough estimate, this takes {hours:,} GPU hours and {disk:,} GB.", file=sys.stderr)

    with encodings.by_default(encoding):
        own = None if files is None else OwnFiles.of(files, valid_files, language)
        how: dict[str, Any] = {"processes": processes, "slurm": slurm, "device": device}
        table = grid.train_grid(
            Path(out).expanduser(), RECIPES[recipe], sizes, numbers, own, settings, progress=progress, **how
        )
    runs = read_table(table).astype({"seed": int, "step": int})
    return runs.assign(system=[systems.located(name, table.parent) for name in runs["system"]])


def _listed(value: Any, default: Iterable[Any]) -> list[Any]:
    if value is None:
        return list(default)
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
