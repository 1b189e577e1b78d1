"""The shipped models: their learning curves, quality and rates, and the cards that describe them.

Each is seed 1 of its size, and desk-steady is the second try of `rotary`. Those of `small` and `full` had
an earlier recipe, so their curves differ now.
"""

import itertools
import textwrap
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path

import jinja2
import pandas as pd

from paradox import System, load_suite, load_system, systems
from paradox.evaluation import run
from paradox.findings import computes, corpus, desk, read, signature
from paradox.io import datasets
from paradox.io.download import catalogue
from paradox.names import TESTS
from paradox.results.quality import TOLERANCE
from paradox.results.quality import quality as measure_quality
from paradox.systems.model import read_card
from paradox.training.corpus import IDIOM_CAP
from paradox.training.desk import SHARES
from paradox.training.folder import RunFolder
from paradox.training.recipes import DESK, TRAIN_SIZES, Recipe

NAMES = (*(f"desk-{size}" for size in TRAIN_SIZES), "desk-steady")
TESTED = ("desk-full", "desk-large")
ITEMS = {"systematicity": 30, "substitutivity": 5, "idioms": 5}  # per cell: the chapters' defaults
PUBLIC = {"FLORES-101 devtest": "flores", "NTREX-128": "ntrex"}
TEST_SETS = ("validation", *PUBLIC)


def test_set(name: str) -> Sequence[Sequence[str]]:
    """Return the pairs of one of the `TEST_SETS`."""
    if name in PUBLIC:
        return datasets.test_set(PUBLIC[name])
    return list(corpus.cleaned("full").valid[["english", "dutch"]].itertuples(index=False))


def scores(system: System, test_sets: Iterable[str]) -> pd.DataFrame:
    """Return `test_set sentences bleu chrf`, signed with sacreBLEU's settings."""
    rows = []
    for name in test_sets:
        found, signatures = measure_quality(system, pairs := test_set(name))
        rows.append({"test_set": name, "sentences": len(pairs), **found})
    return desk.signed(pd.DataFrame(rows), **signatures)


@computes("models-quality", 15, sample={"names": NAMES, "test_sets": list(PUBLIC)}, tolerance=TOLERANCE)
def quality(names: Sequence[str] = NAMES, test_sets: Sequence[str] = TEST_SETS) -> pd.DataFrame:
    """Measure BLEU and chrF."""
    tables = [scores(load_system(name), test_sets).assign(model=name) for name in names]
    described = [{"name": name, **load_system(name).settings} for name in names]
    return desk.signed(pd.concat(tables), systems=described, **tables[0].attrs)


@computes("models-curves", 240)
def curves(sizes: Sequence[str] = TRAIN_SIZES) -> pd.DataFrame:
    """List the validation losses of each size's first run."""
    return pd.concat(RunFolder(desk.trained(size, 1)).curve().assign(model=f"desk-{size}") for size in sizes)


@computes("models-tests", 10, sample={"names": TESTED, "suites": ["generated"], "tests": TESTS})
def tests(
    names: Sequence[str] = TESTED,
    suites: Sequence[str] = ("generated", "paper"),
    tests: Sequence[str] = TESTS,
) -> pd.DataFrame:
    """Count the verdicts of the three tests by the paper's rules, on as many items as the chapters take."""
    tables, signatures = [], {}
    for name, suite, test in itertools.product(names, suites, tests):
        done = run(load_system(name), load_suite(suite, size=ITEMS[test], tests=[test]), "paper")
        tables.append(done.counts.assign(suite=suite))
        signatures[f"{name} {suite} {test}"] = done.signature
    return desk.signed(pd.concat(tables), runs=signatures)


def card(name: str) -> str:
    """Return the card of a shipped model, in Markdown."""
    training, signed = read_card(systems.MODELS / name), signature("models-quality")
    size = next(size for size in TRAIN_SIZES if desk.pairs(size) == training["pairs"])
    recipe, sources = Recipe.of(training), []
    for row in read("corpus-origins").query(f"size == '{size if size == 'large' else 'full'}'").itertuples():
        start, description = corpus.ORIGINS[row.origin]
        files = [source for key, source in catalogue().items() if key.startswith(start)]
        licences = dict.fromkeys(source.licence for source in files)
        credits = dict.fromkeys(credit for source in files for credit in source.credit.split("; "))
        sources.append((description, row.pairs, "; ".join(licences), "; ".join(credits)))
    template = jinja2.Template(
        Path(__file__).with_name("card.md").read_text("utf-8"), keep_trailing_newline=True
    )
    return template.render(
        training,
        model=name,
        size=size,
        share=Fraction(SHARES.get(size, 1)),
        scores=read("models-quality").query("model == @name").itertuples(),
        signed=signed,
        system=next(each for each in signed["systems"] if each["name"] == name),
        sources=sources,
        idiom_cap=IDIOM_CAP,
        arguments=textwrap.fill(" ".join(recipe.fairseq_arguments()), 76, break_on_hyphens=False),
        is_todays=recipe.batch_tokens == DESK.batch_tokens,
    )
