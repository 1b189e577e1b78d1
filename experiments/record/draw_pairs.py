"""Draw the pairs of the book's manual analysis from the generated suite.

    python -m experiments.record.draw_pairs dutch|german OUT

Label them in OUT, and add the labels with `paradox annotate collect`. The package keeps that folder's
sample.json, pairs.tsv, key.tsv and labels.tsv under `study/labelled/`.
"""

import sys
from pathlib import Path

import pandas as pd

from paradox import evaluation, languages, suites, systems
from paradox.annotation import folder, sampling
from paradox.study import reference
from paradox.training.recipes import PAPER_TRAIN_SIZES

SEED, DUTCH = 1, 300  # pairs a test
GERMAN = {"systematicity": 44, "substitutivity": 56}  # of the first test, t5-small fails no more
ITEMS_A_CELL = {"systematicity": 20, "substitutivity": 2}


def dutch() -> pd.DataFrame:
    tables = [
        evaluation.run(
            systems.load(f"desk-{size}"), suites.load(size=cell, seed=SEED, tests=[test])
        ).items.assign(group=size, seed="1")
        for size in PAPER_TRAIN_SIZES
        for test, cell in ITEMS_A_CELL.items()
    ]
    return sampling.sample(pd.concat(tables, ignore_index=True), dict.fromkeys(sampling.TESTS, DUTCH), SEED)


def german() -> pd.DataFrame:
    tables = [
        evaluation.run(reference.recorded(reference.T5), reference.suite(test)).items
        for test in sampling.TESTS
    ]
    return sampling.sample(pd.concat(tables, ignore_index=True), GERMAN, SEED)


if __name__ == "__main__":
    draw, code = {"dutch": (dutch, "nl"), "german": (german, "de")}[sys.argv[1]]
    print(folder.write(Path(sys.argv[2]), draw(), languages.load(code), SEED))
