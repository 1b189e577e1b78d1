"""The desk models behind the findings, and the items that several findings share.

A run's last weights ship with the package, or are kept in the project's `weights/`. Any other model is
trained in `WORK`, by `paradox.train`, and an interrupted training resumes there.
"""

import dataclasses
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

import paradox
from paradox import Suite, System, load_system, systems
from paradox.names import pairs_label
from paradox.suites import grammar, load_suite
from paradox.systems.model import read_card
from paradox.training.recipes import DESK, TRAIN_SIZES
from paradox.training.settings import label

WORK = Path("runs/findings")
WEIGHTS = Path(__file__).parents[3] / "weights"
SHIPPED = {"medium-seed1": "desk-medium", "large-seed1": "desk-large", "second-try-seed1": "desk-steady"}
KEPT = [("medium", 1), ("medium", 4), ("large", 1), ("large", 2), ("large", 3)]  # the study's, of those sizes
TEMPLATES = [str(number) for number in grammar.TEMPLATES]
NATURAL_ITEMS = {"systematicity": 40, "substitutivity": 30, "idioms": 20, "usage": 5}  # per cell

Runs = Sequence[tuple[str, int]]  # each a size or a group, and a seed
Templates = Sequence[str] | None  # some of them, or all
logger = logging.getLogger(__name__)


def pairs(size: str) -> int:
    """Count the training pairs of a size."""
    return int(read_card(systems.MODELS / f"desk-{size}")["pairs"])


def size_label(name: str) -> str:
    """Name a size by its training pairs, as 174k. Any other name stays as it is."""
    return pairs_label(pairs(name)) if name in TRAIN_SIZES else name


def trained(size: str, seed: int, **settings: Any) -> Path:
    """Return the folder of a run, after training it if it is not finished."""
    folder = WORK / f"{size}{label(DESK, settings)}-seed{seed}"
    if not (folder / "model").exists():
        logger.warning("Training %s, which can take hours. You can stop it, and it will resume.", folder)
        paradox.train(WORK, train_size=size, seeds=seed, **settings)
    return folder


def kept(name: str) -> Path | None:
    """Return the folder with the last weights of the run `name`, if they are here."""
    folder = systems.MODELS / SHIPPED[name] if name in SHIPPED else WEIGHTS / name
    return folder if folder.is_dir() else None


def last_model(size: str, seed: int, name: str = "", **settings: Any) -> Path:
    """Return the folder with a run's last weights. It trains the run if they were not kept."""
    return kept(f"{name or size}-seed{seed}") or trained(size, seed, **settings) / "model"


def exported_steps(run: Path) -> list[int]:
    """Return the steps of a run's exported checkpoints, in order."""
    return sorted(int(path.name) for path in run.glob("steps/*"))


def checkpoints(run: Path, group: str = "") -> list[System]:
    """Load a run's exported checkpoints, in order."""
    return [as_run(run / f"steps/{step}", group) for step in exported_steps(run)]


def as_run(model: Path, group: str, name: str = "") -> System:
    """Load a model's folder, with its `group seed step` as its row."""
    card = read_card(model)
    row = {"group": group, "seed": card["seed"], "step": card["averaged_steps"][-1]}
    return dataclasses.replace(
        load_system(f"ct2:{model}"), name=name or f"{group}-seed{card['seed']}", row=row
    )


def natural_items(test: str, seed: int = 1) -> Suite:
    """Return one test's natural items, from the paper's suite or from MAGPIE."""
    suite = load_suite(
        "magpie" if test == "usage" else "paper", size=NATURAL_ITEMS[test], seed=seed, tests=[test]
    )
    return suite.where("data == 'natural' and condition != 'synonym'")


def of_templates(suite: Suite, templates: Templates) -> Suite:
    """Keep the items of some templates, or with None all items."""
    return suite.where(f"template in {list(templates)}") if templates else suite


def signed(table: pd.DataFrame, **settings: Any) -> pd.DataFrame:
    """Return `table`, with the settings that its record should hold."""
    table.attrs = settings
    return table
