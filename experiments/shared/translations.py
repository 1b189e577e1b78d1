"""What the desk runs make of the study's sentences.

    python -m experiments.shared.translations runs/desk [RUN]...

The recorders do this themselves. On its own it lets a machine with a GPU translate, and any other score:
the translations are kept in each run's folder, and the sentences in `sentences/`, which needs the downloads.
"""

import argparse
import gzip
import hashlib
import json
from pathlib import Path

from paradox import suites, systems
from paradox.sources import parallel
from paradox.suites.suite import Suite
from paradox.systems.system import System
from paradox.text.files import read_lines, read_table, write_lines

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


def sentences(out: Path, kind: str) -> list[str]:
    """Return those for a `checkpoint`, for a run's `final` model, or for one tested only on `idioms`."""
    path = out / "sentences" / f"{kind}.txt"
    if not path.exists():
        if kind == "checkpoint":
            chosen = [checkpoint_suite(), example_suite()]
        elif kind == "idioms":
            chosen = [final_suite("idioms")]
        else:
            chosen = [*map(final_suite, FINAL_ITEMS_A_CELL), example_suite()]
        lines = [line for suite in chosen for line in suite.lines()]
        if kind == "final":
            lines += [english for pairs in test_sets(out).values() for english, _ in pairs]
        write_lines(path, dict.fromkeys(lines))
    return read_lines(path)


def replay(model: Path) -> System:
    """Return a stand-in for a run's `model` or one of its `steps/N`, on the study's sentences."""
    final = model.name == "model"
    folder = model.parent if final else model.parent.parent
    kind = "final" if "-seed" in folder.name else "idioms"
    english = sentences(folder.parent, kind if final else "checkpoint")
    card = (model / "training.json").read_text(encoding="utf-8")
    key = hashlib.sha256("\n".join([card, *english]).encode()).hexdigest()[:12]
    path = folder / "translations" / f"{model.name}-{key}.json.gz"
    if not path.exists():
        system = systems.load(f"ct2:{model}")
        made = {"settings": system.settings, "translations": system.translate(english)}
        path.parent.mkdir(exist_ok=True)
        path.with_suffix(".part").write_bytes(gzip.compress(json.dumps(made).encode(), 6))
        path.with_suffix(".part").rename(path)
    kept = json.loads(gzip.decompress(path.read_bytes()))
    known = dict(zip(english, kept["translations"], strict=True))
    return System(folder.name, lambda lines: [known[line] for line in lines], kept["settings"], True)


def steps(folder: Path) -> list[Path]:
    return sorted((path.parent for path in folder.glob("steps/*/training.json")), key=lambda p: int(p.name))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("runs", nargs="*", help="such as full-seed1; all finished runs by default")
    options = parser.parse_args()
    for name in options.runs or sorted(path.parent.name for path in options.out.glob("*/model")):
        for model in (options.out / name / "model", *steps(options.out / name)):
            replay(model)
