"""The desk study: models of four sizes, with several seeds each, on the paper's suite and by its rules.

`verdict` judges the paper's claims about size on 44k against 336k, which was chosen after the study's
results. So the five runs of those sizes whose weights were kept take the same tests again, on items that no
other finding had used. The number of those items was fixed beforehand, by `power`.
"""

import dataclasses
from collections.abc import Sequence

import numpy as np
import pandas as pd

from paradox import Suite, System, languages, load_suite
from paradox.evaluation import run
from paradox.findings import audit, computes, corpus, desk, models, read, series, verdict
from paradox.findings.series import RUN
from paradox.findings.verdict import Part
from paradox.names import TESTS
from paradox.results.quality import TOLERANCE
from paradox.systems.model import read_card
from paradox.training.folder import RunFolder
from paradox.training.recipes import TRAIN_SIZES

SEEDS = {"small": (1, 2, 3), "medium": (1, 2, 3, 4), "full": (1, 2), "large": (1, 2, 3)}
RUNS = [(size, seed) for size, seeds in SEEDS.items() for seed in seeds]
ITEMS = {"systematicity": 200, "substitutivity": 20, "idioms": 20}  # per cell
CHECKPOINT_ITEMS, WATCHED = 5, "medium"
# For the confirmation. Natural sentences have no templates, so a word's one cell must be larger.
FRESH_ITEMS, FRESH_NATURAL_ITEMS, FRESH_SEED = {"systematicity": 15, "substitutivity": 1, "idioms": 2}, 15, 31
MINUTES = 600  # for all the trainings
_KEPT: dict[str, Sequence[object]] = {"runs": desk.KEPT}
_SAMPLE = _KEPT | {"tests": TESTS, "templates": desk.TEMPLATES}


def last_models(runs: desk.Runs) -> list[System]:
    """Load the last model of each run."""
    return [desk.as_run(desk.last_model(size, seed), size) for size, seed in runs]


def suite(test: str) -> Suite:
    """Return the items of one test that the last models translate."""
    return load_suite("paper", size=ITEMS[test], tests=[test])


def checkpoint_suite() -> Suite:
    """Return the idioms that the checkpoints translate."""
    return load_suite("paper", size=CHECKPOINT_ITEMS, tests=["idioms"])


@computes("study-final", MINUTES, sample=_SAMPLE)
def final(
    runs: desk.Runs = RUNS, tests: Sequence[str] = TESTS, templates: desk.Templates = None
) -> pd.DataFrame:
    """Count the verdicts on each run's last model."""
    suites = [desk.of_templates(suite(test), templates) for test in tests]
    return series.final_counts(last_models(runs), suites)


@computes("study-curves", MINUTES)
def curves(runs: desk.Runs = RUNS) -> pd.DataFrame:
    """Count the literal translations of each checkpoint."""
    models = [each for size, seed in runs for each in desk.checkpoints(desk.trained(size, seed), size)]
    return series.curve_counts(models, checkpoint_suite()).drop(columns="system")


@computes("study-controls", MINUTES, sample=_KEPT)
def controls(runs: desk.Runs = RUNS) -> pd.DataFrame:
    """Say which idioms' keywords each run knows."""
    return series.controls(last_models(runs), languages.load("nl"))


@computes("study-runs", MINUTES, sample=_KEPT)
def cards(runs: desk.Runs = RUNS) -> pd.DataFrame:
    """Describe each run: how long it trained, on what, and which weights it gave."""
    rows, keys = [], ("pairs", "updates", "max_updates", "data_sha256", "weights_sha256")
    for size, seed in runs:
        folder = desk.last_model(size, seed)
        system = desk.as_run(folder, size)
        about = read_card(folder) | system.settings
        rows.append(system.row | {key: about[key] for key in keys})
    return pd.DataFrame(rows)


@computes("study-quality", MINUTES, sample=_KEPT | {"test_sets": list(models.PUBLIC)}, tolerance=TOLERANCE)
def quality(runs: desk.Runs = RUNS, test_sets: Sequence[str] = models.TEST_SETS) -> pd.DataFrame:
    """Measure each run's BLEU and chrF."""
    tables = [models.scores(each, test_sets).assign(**each.row) for each in last_models(runs)]
    return pd.concat(tables).drop(columns="step")


@computes("study-losses", MINUTES)
def losses(runs: desk.Runs = RUNS) -> pd.DataFrame:
    """List each run's validation losses."""
    tables = [
        RunFolder(desk.trained(size, seed)).curve().assign(group=size, seed=seed) for size, seed in runs
    ]
    return pd.concat(tables)[[*RUN, "step", "loss"]]


@computes("study-exposure", 10, sample={"sizes": ["full"]})
def exposure(sizes: Sequence[str] = TRAIN_SIZES) -> pd.DataFrame:
    """Count the training pairs of each size that have either word of each pair of synonyms."""
    tables = [corpus.synonyms(corpus.training_text(size)).assign(group=size) for size in sizes]
    return pd.concat(tables).groupby(["group", "word"], as_index=False)["pairs"].sum()


@computes("study-examples", 30)
def examples() -> pd.DataFrame:
    """Show what one run's checkpoints make of a sentence of our own for each idiom."""
    own = load_suite("generated", size=1, tests=["idioms"]).where("template in ['1', '']")
    items = pd.concat(run(each, own, "paper").items for each in desk.checkpoints(desk.trained(WATCHED, 1)))
    return items[["step", "word", "data", "source", "translation", "verdict"]]


@computes("study-confirmation", 20, sample=_SAMPLE)
def fresh_counts(
    runs: desk.Runs = desk.KEPT, tests: Sequence[str] = TESTS, templates: desk.Templates = None
) -> pd.DataFrame:
    """Count the verdicts on items that no other finding had used."""
    suites = [desk.of_templates(_fresh_suite(test), templates) for test in tests]
    table = series.final_counts(last_models(runs), suites).drop(columns=["system", "step"])
    return table if templates else desk.signed(table, power=power().to_dict())


def _fresh_suite(test: str) -> Suite:
    others = [suite(test), desk.natural_items(test), desk.natural_items(test, 30)]  # which a trial had used
    others.append(load_suite("paper", size=CHECKPOINT_ITEMS, tests=[test]))
    audited = [audit.candidates("nl").query("test != 'systematicity'")]
    audited.append(audit.drawn("nl", "systematicity", *audit.SEEN["systematicity"][0]))
    used = set(pd.concat([*(each.items for each in others), *audited])["source"])
    whole = load_suite("paper", size=4 * FRESH_NATURAL_ITEMS, seed=FRESH_SEED, tests=[test])
    items = whole.items[~whole.items["source"].isin(used)].query("held_out and data != 'unsupportive'")
    place = items.groupby(["condition", "data", "template", "word"]).cumcount()
    return dataclasses.replace(whole, items=items[place < _planned(items)])


def _planned(cells: pd.DataFrame) -> pd.Series:
    """Return the most items that the confirmation has in each row's cell."""
    return cells["test"].map(FRESH_ITEMS).where(cells["data"] != "natural", FRESH_NATURAL_ITEMS)


def power(draws: int = 100) -> pd.Series:
    """Return the share of draws in which each claim's intervals exclude zero, at the study's rates."""
    whole, random, decided = series.of_finding(), np.random.default_rng(1), []
    cells = whole.final[whole.final.set_index(RUN).index.isin(desk.KEPT) & (whole.final["n"] > 0)]
    cells = cells.assign(rate=cells["hits"] / cells["n"], n=_planned(cells).clip(upper=cells["n"]))
    for _ in range(draws):
        drawn = cells.assign(hits=random.binomial(cells["n"], cells["rate"]))
        claims = verdict.about_size(dataclasses.replace(whole, final=drawn))
        decided.append({key: all(map(_has_a_direction, parts)) for key, parts in claims.items()})
    return pd.DataFrame(decided).mean()


def _has_a_direction(part: Part) -> bool:
    return part.estimate.low > 0 or part.estimate.high < 0


def confirmation() -> dict[str, list[Part]]:
    """Measure the claims about size on the fresh items."""
    return verdict.about_size(dataclasses.replace(series.of_finding(), final=read("study-confirmation")))
