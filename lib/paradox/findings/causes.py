"""Why do the translations of a pair differ? The pairs of the manual analysis, and how they were drawn.

They are model-labelled: no person has checked the labels. `seeds` alone judges the claim about rephrasing, by
its first reading. Its labellers see the guide and the four sentences of each pair, in shuffled order, and
neither the key nor the claim. Every sixth pair has a second reading. Its size was fixed from a pilot of 600
other pairs: at 150 pairs per template, they add under a tenth to the standard error that the templates bring.
"""

from collections.abc import Mapping

import pandas as pd

from paradox import evaluate, load_suite, load_system
from paradox.annotation import analysis, folder
from paradox.annotation.folder import Labelled
from paradox.evaluation import run
from paradox.findings import LABELS, desk, study, t5
from paradox.training.recipes import PAPER_TRAIN_SIZES

FIRST = "model, first reading"
ITEMS = {"systematicity": 20, "substitutivity": 2}  # per cell, for the first sample


def load(name: str = "dutch") -> Labelled:
    """Read `dutch` (three desk models), `seeds` (five runs of two sizes) or `german` (t5-small)."""
    return folder.read(LABELS / name)


def first_reading(name: str = "dutch") -> Labelled:
    """Read a sample without the second labeller, who read only some pairs."""
    both = load(name)
    return Labelled(both.pairs, both.labels[both.labels["labeller"] == FIRST])


def for_verdict(labelled: Labelled) -> pd.DataFrame:
    """Return the systematicity pairs, as `verdict.claims` takes them."""
    pairs = labelled.pairs[labelled.pairs["test"] == "systematicity"]
    pairs = pairs.rename(columns={"template": "cluster"})
    return pairs.join(analysis.weights(labelled.labels), on="id", how="inner")


def draw_dutch(items: Mapping[str, int] = ITEMS, pairs: int = 300) -> pd.DataFrame:
    """Draw so many `pairs` of each test from three sizes, which translate so many `items` per cell."""
    tables = []
    for size in PAPER_TRAIN_SIZES:
        for test, count in items.items():
            result = run(load_system(f"desk-{size}"), load_suite(size=count, tests=[test]), "paper")
            tables.append(result.items.assign(group=size, seed="1"))
    return folder.sample(pd.concat(tables, ignore_index=True), dict.fromkeys(items, pairs), 1)


def draw_seeds(runs: desk.Runs = desk.KEPT, items: int = 70, pairs: int = 150) -> pd.DataFrame:
    """Draw so many systematicity `pairs` of each template from the runs."""
    suite = load_suite(size=items, seed=31, tests=["systematicity"]).where("condition in ['s1_prime', 's3']")
    by_template = evaluate(study.last_models(runs), suite, rules="paper", noise=0).items.groupby("template")
    drawn = [folder.sample(own, {"systematicity": pairs}, 1) for _, own in by_template]
    return pd.concat(drawn).sample(frac=1, random_state=1, ignore_index=True)


def draw_german() -> pd.DataFrame:
    """Draw a hundred pairs of t5-small, with all that it fails of the first test."""
    counts = {"systematicity": 44, "substitutivity": 56}
    return folder.sample(run(t5.replayed(t5.T5), t5.suite(*counts), "paper").items, counts, 1)
