"""Why a translation flips. These measures and thresholds were committed before the records were made.

All intervals cover the choice of templates. The claims about sizes are judged on all runs of 44k and 336k
whose weights were kept, and their intervals cover the seeds too.
"""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from paradox import Suite, System, load_suite, load_system
from paradox.evaluation import run
from paradox.findings import computes, desk, read
from paradox.findings.verdict import Part
from paradox.languages import Language
from paradox.results.margins import conjuncts
from paradox.scoring.statistics import SHARE, Estimate, contrast, mean
from paradox.training.recipes import TRAIN_SIZES

ITEMS = {"systematicity": 50, "substitutivity": 2}  # per cell
CONDITIONS = ["s1_prime", "s3", "sentence"]
SEARCHES: dict[str, dict[str, Any]] = {
    "greedy": {"beam": 1},
    "beam 5": {"beam": 5},
    "sampling": {"beam": 1, "temperature": 1, "seed": 1},
}
PREDICTORS = ["lead", "log_probability", "length"]
ALTERNATIVES = 8
NEAR_TIE = 1.0  # nats
USEFUL_AUC = 0.75
_SAMPLE = {"sizes": TRAIN_SIZES[1:], "templates": desk.TEMPLATES}


def suite(templates: desk.Templates = None) -> Suite:
    """Return the generated items of the `CONDITIONS`."""
    parts = [load_suite(size=size, tests=[test]) for test, size in ITEMS.items()]
    items = pd.concat([part.items for part in parts]).query("condition in @CONDITIONS")
    whole = Suite("generated", "mixed", 1, parts[0].language, items.reset_index(drop=True))
    return desk.of_templates(whole, templates)


def measure(system: System, items: Suite) -> pd.DataFrame:
    """Return one row per scored item, with its `verdict`, its margins, and the numbers of `weighed`."""
    assert system.alternatives
    judged = run(system, items, "paper", explain=True).items.dropna(subset="verdict")
    sources = list(judged["source"].unique())
    best = dict(zip(sources, system.alternatives(sources, ALTERNATIVES), strict=True))
    rows = [weighed(item, best[item.source], system, items.language) for item in judged.itertuples()]
    columns = ["through_source", "through_prefix", "lead", "log_probability", "length", "part_lead", "shift"]
    known = judged[["condition", "template", "word", "line", "verdict", "margin", "variant_margin"]]
    return known.join(pd.DataFrame(rows, judged.index, columns))


def weighed(item: Any, candidates: Sequence[str], system: System, language: Language) -> dict[str, float]:
    """Weigh an item's translation against the other `candidates` for its source, and against its variant's.

    A translation is a prefix and a wording, which is the part that the rule compares. All but `length` are in
    nats. `lead` is how much likelier the translation is than the next best, and `part_lead` the same for its
    wording. `shift` is how far the variant moves that. `through_source` and `through_prefix` split the swing
    of a failing pair of conjoined sentences.
    """
    assert system.log_probabilities

    def cut(text: str) -> tuple[str, str] | None:
        return ("", text) if item.condition == "sentence" else conjuncts(text, language)

    next_best = [each for each in candidates if each != item.translation][:1]
    own, *others = system.log_probabilities([(item.source, each) for each in (item.translation, *next_best)])
    found = {"log_probability": own, "lead": own - others[0] if others else np.nan}
    found["length"] = len(item.source.split())
    first, second = cut(item.translation), cut(item.variant_translation)
    if first is None or second is None:
        return found
    (prefix, wording), (variant_prefix, variant_wording) = first, second

    def preferences(rival: str, *contexts: tuple[str, str]) -> np.ndarray:
        """How much likelier the `wording` is than its `rival`, after each source and prefix."""
        assert system.log_probabilities
        pairs = [(source, start + each) for source, start in contexts for each in (wording, rival)]
        scores = np.reshape(system.log_probabilities(pairs), (-1, 2))  # (contexts, the wording or its rival)
        return scores[:, 0] - scores[:, 1]

    if runners_up := [parts[1] for parts in map(cut, candidates) if parts and parts[1] != wording]:
        before, after = preferences(runners_up[0], (item.source, prefix), (item.variant, variant_prefix))
        found |= {"part_lead": before, "shift": abs(before - after)}
    if item.verdict == 0 and item.condition != "sentence" and wording != variant_wording:
        contexts = itertools.product((item.source, item.variant), (prefix, variant_prefix))
        grid = preferences(variant_wording, *contexts).reshape(2, 2)  # (source, prefix)
        found["through_source"] = (grid[0] - grid[1]).mean()
        found["through_prefix"] = (grid[:, 0] - grid[:, 1]).mean()
    return found


@computes("flips-items", 8, sample=_SAMPLE, tolerance=0.02)
def margins(sizes: Sequence[str] = TRAIN_SIZES, templates: desk.Templates = None) -> pd.DataFrame:
    """Measure each item, for the shipped model of each size."""
    tables = [measure(load_system(f"desk-{size}"), suite(templates)).assign(size=size) for size in sizes]
    return pd.concat(tables).round(3)


@computes("flips-search", 4, sample=_SAMPLE | {"searches": ["greedy", "beam 5"]})
def searched(
    sizes: Sequence[str] = TRAIN_SIZES, searches: Iterable[str] = SEARCHES, templates: desk.Templates = None
) -> pd.DataFrame:
    """Count the consistent pairs under each way to search."""
    tables = []
    for size, search in itertools.product(sizes, searches):
        system = load_system(f"desk-{size}", **SEARCHES[search])
        tables.append(run(system, suite(templates), "paper").counts.assign(size=size, search=search))
    keys = ["size", "search", "condition", "template"]
    return pd.concat(tables).groupby(keys, as_index=False)[["hits", "n"]].sum()


@computes("flips-seeds", 10, sample={"runs": desk.KEPT, "templates": desk.TEMPLATES}, tolerance=0.05)
def medians(runs: desk.Runs = desk.KEPT, templates: desk.Templates = None) -> pd.DataFrame:
    """Find each run's median lead and shift in each template, which is its `cluster`."""
    tables = []
    for size, seed in runs:
        items = measure(load_system(f"ct2:{desk.last_model(size, seed)}"), suite(templates))
        found = {column: by_template(items[column], items, "median") for column in ("part_lead", "shift")}
        table = pd.DataFrame(found).round(3).rename_axis("cluster").reset_index()
        tables.append(table.assign(group=size, seed=seed))
    return pd.concat(tables)


def items_of(size: str = "") -> pd.DataFrame:
    """Return the rows of `margins`, with their `size` and `swing`, or those of one size."""
    table = read("flips-items").eval("swing = margin + variant_margin")
    return table[table["size"] == size] if size else table


def by_template(values: pd.Series, items: pd.DataFrame, how: str = "mean") -> pd.Series:
    """Sum up `values` in each template and condition, and average the conditions."""
    return values.groupby([items["template"], items["condition"]]).agg(how).groupby("template").mean()


def near_ties(items: pd.DataFrame) -> pd.Series:
    """Return, by template, the share of failing pairs in which both margins are under `NEAR_TIE`."""
    failed = items.dropna(subset=["margin", "variant_margin"])
    return by_template(failed[["margin", "variant_margin"]].max(axis=1) < NEAR_TIE, failed)


def auc(scores: pd.Series, flipped: pd.Series) -> float:
    """Return the chance that a pair that flips has a higher score than one that does not."""
    flips, others = int(flipped.sum()), int((~flipped).sum())
    if not (flips and others):
        return np.nan
    return (scores.rank()[flipped].sum() - flips * (flips + 1) / 2) / (flips * others)


def held_out_auc(items: pd.DataFrame, predictor: str) -> Estimate:
    """Estimate a predictor's AUC on a template, when the other templates say which way it points."""
    items = items.dropna(subset=predictor)
    cells = items.groupby(["template", "condition"])
    aucs = pd.Series({key: auc(rows[predictor], rows["verdict"] == 0) for key, rows in cells})
    aucs = aucs.groupby(level=0).mean()
    held_out = [own if aucs.drop(template).mean() > 0.5 else 1 - own for template, own in aucs.items()]
    return mean(held_out).within(*SHARE)


def by_search(size: str) -> pd.DataFrame:
    """Return the mean consistency of each template (rows) under each search (columns)."""
    counts = read("flips-search").query("size == @size")
    shares = counts.assign(value=counts["hits"] / counts["n"])
    return shares.pivot_table("value", "template", "search")


def claims() -> dict[str, list[Part]]:
    """Measure the parts of each claim. Those about one model are about desk-large."""
    large, searches, runs = items_of("large"), by_search("large"), read("flips-seeds")
    wider = contrast(runs.assign(value=runs["part_lead"]), {"large": 1, "medium": -1})
    shrinks = contrast(runs.assign(value=runs["shift"]), {"medium": 1, "large": -1})
    routes = by_template(large["through_source"] - large["through_prefix"], large)
    ties = mean(near_ties(large)).within(*SHARE)
    return {
        "near_ties": [Part("share with both margins under 1 nat", ties, 0.5)],
        "wider": [Part("median lead, at 336k minus at 44k", wider)],
        "shrinks": [Part("median shift, at 44k minus at 336k", shrinks)],
        "route": [Part("nats through the source minus those through the prefix", mean(routes))],
        "search": [Part("consistency, beam minus greedy", mean(searches["beam 5"] - searches["greedy"]))],
        "foretells": [Part("AUC of the lead", held_out_auc(large, "lead"), USEFUL_AUC)],
    }
