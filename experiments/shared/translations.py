"""The suites and test sets that the desk runs of the study translate."""

from pathlib import Path

from paradox import suites
from paradox.sources import parallel
from paradox.suites.suite import Suite
from paradox.text.files import read_table

SUITE = "paper"
FINAL_ITEMS_A_CELL = {"systematicity": 200, "substitutivity": 20, "idioms": 20}
CHECKPOINT_ITEMS_A_CELL, SEED = 5, 1


def final_suite(test: str) -> Suite:
    return suites.load(SUITE, size=FINAL_ITEMS_A_CELL[test], seed=SEED, tests=[test])


def checkpoint_suite() -> Suite:
    return suites.load(SUITE, size=CHECKPOINT_ITEMS_A_CELL, seed=SEED, tests=["idioms"])


def example_suite() -> Suite:
    """Return sentences of the project's own, whose translations may be shown."""
    return suites.load("generated", size=1, seed=SEED, tests=["idioms"])


def test_sets(out: Path) -> dict[str, list[tuple[str, ...]]]:
    valid = read_table(out / "data/valid.tsv")
    return {
        "validation": list(zip(valid["english"], valid["dutch"], strict=True)),
        "FLORES-101 devtest": parallel.test_set("flores"),
        "NTREX-128": parallel.test_set("ntrex"),
    }


def steps(folder: Path) -> list[Path]:
    return sorted((path.parent for path in folder.glob("steps/*/training.json")), key=lambda p: int(p.name))
