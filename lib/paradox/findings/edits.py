"""Edits of ordinary text: six systems on NTREX, and whether the edits and their rules are sound.

The thresholds were committed before the samples were drawn. The labels are a model's, in one blind reading.
`labels/edits-guide.md` has what the labeller is told. No sentence is kept: an item's `line` is NTREX's.
"""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from paradox import Suite, load_suite, load_system
from paradox.evaluation import run
from paradox.findings import computes, labels, read, t5
from paradox.io import datasets
from paradox.io.files import write_lines
from paradox.scoring import rates
from paradox.text.sentences import draw
from paradox.training.recipes import TRAIN_SIZES

VARIANTS, VERDICTS = 200, 200  # that are labelled
THRESHOLD = 0.97  # for the share of variants that are sound, and for that of verdicts that are right
SAMPLES_DRAWN = 3
DESK_MODELS = [f"desk-{size}" for size in TRAIN_SIZES]
SIZES = dict.fromkeys(DESK_MODELS, 200) | dict.fromkeys(t5.SIZES, 100)  # sentences per edit; a T5 is slow
LABELLED = ("desk-medium", "desk-large", "t5-small")
TEXTS = ["third", "source", "variant", "third_translation", "translation", "variant_translation"]


def suite(lines: Iterable[str] = (), **options: Any) -> Suite:
    """Return the edits of some sentences, by default NTREX's. The `options` go to `load_suite`."""
    lines = lines or [english for english, _ in datasets.test_set("ntrex")]
    with tempfile.TemporaryDirectory() as folder:
        write_lines(path := Path(folder, "text.txt"), lines)
        return load_suite(text=path, **options)


def judged(name: str) -> pd.DataFrame:
    """Return one system's items. A T5 translates into German."""
    system, language = (load_system(name), "nl") if name in DESK_MODELS else (t5.load(name, "de"), "de")
    return run(system, suite(language=language, size=SIZES[name]), "audited").items.assign(system=name)


@computes("edits-news", 45, sample={"names": DESK_MODELS})
def news(names: Iterable[str] = SIZES) -> pd.DataFrame:
    """List each system's verdicts."""
    return pd.concat(map(judged, names))[["system", "test", "condition", "line", "verdict", "difference"]]


def sample() -> pd.DataFrame:
    """Draw equally many variants of each edit, and verdicts of each rate, up to half of them failures."""
    seed = SAMPLES_DRAWN
    variants = suite(size=VARIANTS // 5, seed=100 + seed).items.drop_duplicates("variant")
    items = pd.concat(map(judged, LABELLED)).dropna(subset="verdict").sample(frac=1, random_state=seed)
    rate, place = ["test", "condition"], ["system", "condition", "line"]
    earlier = labels("edits").astype({"line": int}).set_index(place).index  # on which the rules were fixed
    items = items[~items.set_index(place).index.isin(earlier)]
    items = items.assign(turn=items.groupby([*rate, "verdict"]).cumcount())
    in_turn = items.sort_values("turn", kind="stable")  # a pass and a failure in turn, while both last
    verdicts = in_turn.groupby(rate).head(VERDICTS // in_turn.groupby(rate).ngroups)
    verdicts = verdicts.assign(asked=verdicts["test"], expected=verdicts["verdict"].map({1: "yes", 0: "no"}))
    table = pd.concat([variants.assign(asked="sound", expected="yes", system=""), verdicts])
    table[TEXTS] = table[TEXTS].fillna("")
    ids = [f"i{draw(*row):.12f}".replace("0.", "") for row in table[["asked", *TEXTS]].to_numpy()]
    return table.assign(id=ids).sort_values(["asked", "condition", "id"])


def summary() -> pd.DataFrame:
    """Return the systems' rates, as in summary.tsv."""
    items = read("edits-news")
    counts = items.assign(data="own", template=items["line"], word="", hits=items["verdict"].fillna(0))
    counts = counts.assign(n=items["verdict"].notna(), excluded=items["verdict"].isna())
    return rates.summarise(counts.assign(empty=0, copied=0, constant=0))


def soundness() -> pd.DataFrame:
    """Return, for each edit, how many labelled variants are sound English, and how many verdicts right."""
    given = labels("edits")
    is_right = given["label"] == given["expected"]
    return is_right.groupby([given["asked"], given["condition"]], sort=False).agg(right="sum", of="size")
