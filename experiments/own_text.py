"""Test our four sizes and two T5s on edits of NTREX's news, and have edits and verdicts labelled blind.

    python -m experiments.own_text record
    python -m experiments.own_text draw SHEET.tsv    # the items to label, without their verdicts
    python -m experiments.own_text add READING.tsv   # which has `id label`

It needs the downloads and the extra `hf`. `paradox.study.own_text` has the bars, and own-text-guide.md what
the labeller is told. No sentence is kept: an item's `line` is NTREX's.
"""

import dataclasses
import sys
import tempfile
from pathlib import Path
from random import Random

import pandas as pd

from experiments.shared import checking
from experiments.shared.store import save
from paradox import evaluation, suites, systems
from paradox.sources.download import fetch_file
from paradox.study import own_text, results, t5
from paradox.suites import Suite
from paradox.systems import System
from paradox.text.files import read_table, write_table
from paradox.text.sentences import draw
from paradox.training.recipes import TRAIN_SIZES

DESK = [f"desk-{size}" for size in TRAIN_SIZES]
SIZES = dict.fromkeys(DESK, 200) | dict.fromkeys(t5.MODELS, 100)  # sentences an edit; a T5 is slow
LABELLED = ("desk-medium", "desk-large", "t5-small")
COLUMNS = ["system", "test", "condition", "line", "verdict", "difference"]
TEXTS = ["third", "source", "variant", "third_translation", "translation", "variant_translation"]


def suite(size: int | str, language: str = "nl", seed: int = 1) -> Suite:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "ntrex.txt")).write_bytes(fetch_file("ntrex-en"))
        return dataclasses.replace(
            suites.load(text=path, language=language, size=size, seed=seed), name="ntrex"
        )


def load(name: str) -> System:
    return systems.load(name) if name in DESK else dataclasses.replace(t5.load(name, "de"), name=name)


def judged(name: str) -> pd.DataFrame:
    return evaluation.run(load(name), suite(SIZES[name], "nl" if name in DESK else "de"), "audited").items


def record() -> None:
    fitting = suite("all").items.groupby("condition")["source"].nunique().to_dict()
    signed = {"sizes": SIZES, "fitting": fitting, "systems": [load(name).settings for name in SIZES]}
    save("own_text-items", pd.concat(map(judged, SIZES))[COLUMNS], signed)


def sample() -> pd.DataFrame:
    """Draw equally many variants of each edit, and verdicts of each rate, up to half of them failures."""
    seed = own_text.SAMPLES_DRAWN
    variants = suite(own_text.VARIANTS // 5, seed=100 + seed).items.drop_duplicates("variant")
    items = pd.concat(map(judged, LABELLED)).dropna(subset="verdict").sample(frac=1, random_state=seed)
    rate, place = ["test", "condition"], ["system", "condition", "line"]
    earlier = results.recorded("own_text-labels").set_index(place).index  # on which the rules were mended
    items = items[~items.set_index(place).index.isin(earlier)]
    in_turn = items.assign(turn=items.groupby([*rate, "verdict"]).cumcount()).sort_values(
        "turn", kind="stable"
    )
    verdicts = in_turn.groupby(rate).head(own_text.VERDICTS // in_turn.groupby(rate).ngroups)
    verdicts = verdicts.assign(asked=verdicts["test"], expected=verdicts["verdict"].map({1: "yes", 0: "no"}))
    table = pd.concat([variants.assign(asked="sound", expected="yes", system=""), verdicts])
    table[TEXTS] = table[TEXTS].fillna("")
    ids = [f"i{draw(*row):.12f}".replace("0.", "") for row in table[["asked", *TEXTS]].to_numpy()]
    return table.assign(id=ids).sort_values(["asked", "condition", "id"])


def add(reading: Path) -> None:
    table = sample().join(read_table(reading).set_index("id")["label"], on="id")
    columns = ["id", "asked", "system", "condition", "line", "expected", "label"]
    save("own_text-labels", table[columns], {"labels": "model-labelled"})


def check(name: str, random: Random) -> str:
    recorded, system = results.recorded(name), random.choice(LABELLED[:2])
    if name == "own_text-labels":
        recorded = recorded.assign(test=recorded["asked"], verdict=recorded["expected"] == "yes")
    keys, now = ["system", "test", "condition", "line"], judged(system)
    was = recorded[recorded["system"] == system].set_index(keys)["verdict"].astype(float).fillna(-1)
    differing = int((now.set_index(keys)["verdict"].astype(float).fillna(-1).reindex(was.index) != was).sum())
    if differing > checking.FLIPS_A_CELL + checking.SHARE_OF_FLIPS * len(was):
        raise checking.Mismatch(f"{differing} of {len(was)} verdicts differ")
    return f"{len(was)} verdicts, of {system}"


if __name__ == "__main__":
    step, *paths = sys.argv[1:] or ["--help"]
    if step == "record":
        record()
    elif step == "draw":
        write_table(Path(paths[0]), sample()[["id", "asked", "condition", *TEXTS]])
    elif step == "add":
        add(Path(paths[0]))
    else:
        print(__doc__)
