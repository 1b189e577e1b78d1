"""Draw the pairs of the book's manual analysis from the generated suite.

    python -m experiments.draw_pairs dutch|seeds|german OUT

Label them in OUT, and add the labels with `paradox annotate collect`. The package keeps that folder's
sample.json, pairs.tsv, key.tsv and labels.tsv under `study/labelled/`.

`seeds` needs all of `RUNS` in the study. Its first reading alone judges the claim about rephrasing, by the
rule of `study.verdict`. Its labellers see the guide and the four sentences of each pair, in shuffled order,
and neither the key nor the claim. Every sixth pair has a second reading.
"""

import dataclasses
import sys
from pathlib import Path

import pandas as pd

from experiments.shared import kept
from paradox import evaluation, languages, suites, systems
from paradox.annotation import folder, sampling
from paradox.study import reference, results
from paradox.study.series import RUN
from paradox.training.recipes import PAPER_TRAIN_SIZES

SEED, DUTCH = 1, 300  # pairs a test
GERMAN = {"systematicity": 44, "substitutivity": 56}  # of the first test, t5-small fails no more
ITEMS_A_CELL = {"systematicity": 20, "substitutivity": 2}
# Of the other 44k runs no weights were kept.
RUNS = (("medium", 1), ("medium", 4), ("large", 1), ("large", 2))
OVER_SEEDS, OVER_SEEDS_A_CELL = 600, 50  # pairs, and the items from whose failures they are drawn


def dutch() -> pd.DataFrame:
    tables = [
        evaluation.run(
            systems.load(f"desk-{size}"), suites.load(size=cell, seed=SEED, tests=[test]), "paper"
        ).items.assign(group=size, seed="1")
        for size in PAPER_TRAIN_SIZES
        for test, cell in ITEMS_A_CELL.items()
    ]
    return sampling.sample(pd.concat(tables, ignore_index=True), dict.fromkeys(ITEMS_A_CELL, DUTCH), SEED)


def seeds() -> pd.DataFrame:
    """Draw systematicity pairs from several runs of two sizes."""
    weights, folders = results.recorded("study-runs").set_index(RUN)["weights_sha256"], kept.by_hash()
    if missing := [f"{size}-seed{seed}" for size, seed in RUNS if weights.get((size, seed)) not in folders]:
        raise SystemExit(f"The study has no weights of {' and '.join(missing)}. Train and record them first.")
    suite, tables = suites.load(size=OVER_SEEDS_A_CELL, seed=SEED, tests=["systematicity"]), []
    for size, seed in RUNS:
        system = systems.load(f"ct2:{folders[weights[size, seed]]}")
        system = dataclasses.replace(system, name=f"{size}-seed{seed}")
        tables.append(evaluation.run(system, suite, "paper").items.assign(group=size, seed=str(seed)))
    return sampling.sample(pd.concat(tables, ignore_index=True), {"systematicity": OVER_SEEDS}, SEED)


def german() -> pd.DataFrame:
    tables = [
        evaluation.run(reference.recorded(reference.T5), reference.suite(test), "paper").items
        for test in GERMAN
    ]
    return sampling.sample(pd.concat(tables, ignore_index=True), GERMAN, SEED)


if __name__ == "__main__":
    draw, code = {"dutch": (dutch, "nl"), "seeds": (seeds, "nl"), "german": (german, "de")}[sys.argv[1]]
    print(folder.write(Path(sys.argv[2]), draw(), languages.load(code), SEED))
