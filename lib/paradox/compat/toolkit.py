"""Released functions of the toolkit that nothing calls any more."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from paradox.systems import ct2
from paradox.systems.command import make as make_command
from paradox.systems.system import Options, System
from paradox.text.encodings import as_utf8
from paradox.training.grid import train_grid
from paradox.training.recipes import DESK, Recipe


def decode(data: bytes, name: object) -> str:
    """Return the text of `data`. `name` is for the error message."""
    return as_utf8(data, name).decode()


def load_command(name: str, command: str) -> System:
    """Make the system `cmd:command`."""
    return make_command(name, command, Options())


def load_ct2(name: str, folder: Path, beam: int, device: str) -> System:
    """Make the system `ct2:folder`."""
    return ct2.from_folder(name, folder, Options(beam=beam, device=device))


def train_all(
    out: Path,
    sizes: Sequence[str],
    seeds: Sequence[int],
    max_updates: int | None = None,
    recipe: Recipe = DESK,
) -> Path:
    """Returns the path of the runs table, which lists every finished run in `out`."""
    return train_grid(
        out, dataclasses.replace(recipe, max_updates=max_updates or recipe.max_updates), sizes, seeds
    )
