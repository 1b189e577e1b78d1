"""Idioms in real use. These measures and thresholds were committed before the records were made.

The audited keywords were changed once after that: the first fix wanted whole words, and so missed compounds.

A system modulates if it keeps an idiom's keyword more often in literal uses than in figurative ones. Each
claim is about the models that were measured, and its interval covers the choice of idioms.

The T5 models need the extra `hf`.
"""

import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from paradox import load_system
from paradox.evaluation import run
from paradox.findings import computes, corpus, read, t5
from paradox.findings.verdict import Part
from paradox.io.files import write_lines
from paradox.scoring import rates
from paradox.scoring.rules import RULES
from paradox.scoring.statistics import correlation, mean
from paradox.suites import load_suite, magpie
from paradox.systems.system import System, replay
from paradox.text.idioms import idioms_in
from paradox.training.recipes import TRAIN_SIZES

OPUS_MT, OURS = "OPUS-MT", "desk-large"
JUDGED_BY = "audited"  # the rules by which the claims are judged
ITEMS: dict[str, int | str] = {"desk": 10, "t5": 3, OPUS_MT: "all"}  # per cell, by how a model's name starts
TESTED = [
    *((f"desk-{size}", "nl") for size in TRAIN_SIZES),
    *(("t5-small", code) for code in t5.LANGUAGES),
    *((OPUS_MT, code) for code in magpie.CONJUNCTIONS),
]


def _system(model: str, language: str) -> System:
    if model == OPUS_MT:
        return replay(OPUS_MT, magpie.opus_mt(language))
    return t5.load(model, language) if model in t5.SIZES else load_system(model)


@computes("usage-counts", 45, sample={"tested": [each for each in TESTED if each[0] == OPUS_MT]})
def measure(tested: Sequence[tuple[str, str]] = TESTED) -> pd.DataFrame:
    """Count the kept keywords of each model in each language, under both sets of rules."""
    tables = []
    for (model, language), rules in itertools.product(tested, RULES):
        size = next(size for start, size in ITEMS.items() if model.startswith(start))
        result = run(_system(model, language), load_suite("magpie", language, size), rules)
        tables.append(result.counts.assign(model=model, language=language, rules=rules))
    return pd.concat(tables)[["model", "language", "rules", "condition", "word", *rates.COUNTS]]


@computes("usage-exposure", 15, sample={"sizes": ["full"]})
def exposure(sizes: Sequence[str] = TRAIN_SIZES) -> pd.DataFrame:
    """Count the training sentences of each size that have each idiom in either use, as its `occurrences`."""
    idioms, rows = list(magpie.items("nl")["word"].unique()), []
    for size in sizes:
        seen = Counter(idioms_in(corpus.training_text(size)["english"], idioms, regular=True).explode())
        rows += [(size, idiom, seen[idiom]) for idiom in idioms]
    return pd.DataFrame(rows, columns=["size", "word", "occurrences"])


def list_trained_on() -> None:
    """Write the list of MAGPIE's sentences that a desk model has seen. Call it if the corpus changes."""
    seen = pd.concat([corpus.training_text("large"), corpus.cleaned("full").valid])["english"]
    keys = {key for code in magpie.CONJUNCTIONS for key in map(magpie.key_of, magpie.items(code)["source"])}
    write_lines(magpie.TRAINED_ON, sorted(keys & set(map(magpie.key_of, seen))))


def counts(rules: str = JUDGED_BY) -> pd.DataFrame:
    """Return the counts, with one row per cell. A `system` is a model and its language."""
    table = read("usage-counts")
    table = table[table["rules"] == rules].assign(test="usage", data="natural", template="")
    return table.assign(system=table["model"] + ", " + table["language"])


def by_idiom(rules: str = JUDGED_BY) -> pd.DataFrame:
    """Return the modulation of each system (columns) for each idiom (rows)."""
    values = rates.by_cluster(counts(rules), ["system"]).query("condition == 'modulation'")
    return values.pivot(index="cluster", columns="system", values="value")


def with_exposure(size: str = "large", rules: str = JUDGED_BY) -> pd.DataFrame:
    """Return one row per idiom: its `occurrences` in the text of `desk-SIZE`, and its `modulation`."""
    seen = read("usage-exposure").query("size == @size").set_index("word")
    return seen.assign(modulation=by_idiom(rules)[f"desk-{size}, nl"]).dropna()


def claims(rules: str = JUDGED_BY) -> dict[str, list[Part]]:
    """Measure the parts of each claim."""
    modulation, exposed = by_idiom(rules), with_exposure("large", rules)
    ours, theirs = modulation[f"{OURS}, nl"], modulation[f"{OPUS_MT}, nl"]
    link = correlation(np.log1p(exposed["occurrences"]), exposed["modulation"], ranks=True)
    return {
        "opus_modulates": [Part("modulation into Dutch", mean(theirs))],
        "desk_modulates": [Part("modulation", mean(ours))],
        "opus_more": [Part("modulation of OPUS-MT minus that of desk-large", mean(theirs - ours))],
        "exposure": [Part("rank correlation with occurrences in training, desk-large", link)],
    }
