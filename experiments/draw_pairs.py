"""Draw the pairs of the book's manual analysis from the generated suite.

    python -m experiments.draw_pairs dutch|seeds|german OUT

Label them in OUT, and add the labels with `paradox annotate collect`. The package keeps that folder's
sample.json, pairs.tsv, key.tsv and labels.tsv under `study/labelled/`.

`seeds` alone judges the claim about rephrasing, by its first reading and the rule of `study.verdict`. Its
labellers see the guide and the four sentences of each pair, in shuffled order, and neither the key nor the
claim. Every sixth pair has a second reading. Its size was fixed from a pilot of 600 other pairs: at 150 pairs
a template, they add under a tenth to the standard error that the templates bring, so more would not help.
"""

import dataclasses
import sys
from pathlib import Path

import pandas as pd

from experiments import confirmation
from experiments.shared import checking
from paradox import evaluation, languages, suites, systems
from paradox.annotation import folder, sampling
from paradox.study import reference
from paradox.training.recipes import PAPER_TRAIN_SIZES

SEED, DUTCH = 1, 300  # pairs a test
GERMAN = {"systematicity": 44, "substitutivity": 56}  # of the first test, t5-small fails no more
ITEMS_A_CELL = {"systematicity": 20, "substitutivity": 2}
OVER_SEEDS, PAIRS_A_TEMPLATE, OVER_SEEDS_A_CELL = (
    31,
    150,
    70,
)  # the seed, and the items whose failures are drawn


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
    """Draw systematicity pairs from the kept runs of two sizes, equally many of each template."""
    suite, tables = suites.load(size=OVER_SEEDS_A_CELL, seed=OVER_SEEDS, tests=["systematicity"]), []
    suite = dataclasses.replace(suite, items=suite.items.query("condition in ['s1_prime', 's3']"))
    for (size, seed), weights in confirmation.runs().items():
        system = dataclasses.replace(checking.kept_model(weights), name=f"{size}-seed{seed}")
        tables.append(evaluation.run(system, suite, "paper").items.assign(group=size, seed=str(seed)))
    by_template = pd.concat(tables, ignore_index=True).groupby("template")
    drawn = [sampling.sample(own, {"systematicity": PAIRS_A_TEMPLATE}, SEED) for _, own in by_template]
    return pd.concat(drawn).sample(frac=1, random_state=SEED, ignore_index=True)


def german() -> pd.DataFrame:
    tables = [
        evaluation.run(reference.recorded(reference.T5), reference.suite(test), "paper").items
        for test in GERMAN
    ]
    return sampling.sample(pd.concat(tables, ignore_index=True), GERMAN, SEED)


if __name__ == "__main__":
    draw, code = {"dutch": (dutch, "nl"), "seeds": (seeds, "nl"), "german": (german, "de")}[sys.argv[1]]
    print(folder.write(Path(sys.argv[2]), draw(), languages.load(code), SEED))
