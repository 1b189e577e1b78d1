"""Fit TPDNs and TRE to the desk models' encoders, and relate the errors to the translations.

    python -m experiments.inside runs/desk/large-seed1

It reads the shipped models, and follows the checkpoints of the run that it is given.
"""

import dataclasses
import itertools
import sys
from pathlib import Path
from random import Random

import pandas as pd

from experiments.shared import checking
from experiments.shared.store import save
from experiments.shared.translations import steps
from paradox import evaluation, languages, suites, systems
from paradox.evaluation.controls import keyword_controls
from paradox.study import inside, results
from paradox.suites import Suite
from paradox.systems.encoder import Encoder
from paradox.text.files import read_table
from paradox.text.idioms import idioms_in
from paradox.text.sentences import words
from paradox.training.recipes import TRAIN_SIZES

PAIRS, SEED, USES, ITEMS_A_CELL = 100, 1, 40, 3
METHODS = (*inside.SCHEMES, "tre", "shuffled tre")
PREDICTORS = ("bow", "tree", "tre")


def fits(out: Path) -> None:
    """Record each encoder's errors, and their slopes on its model's inconsistency."""
    sizes = TRAIN_SIZES
    pairs, dutch = inside.template_pairs(PAIRS, SEED), languages.load("nl")
    encoders = {size: Encoder.load(systems.MODELS / f"desk-{size}") for size in sizes}
    failed = {size: inside.inconsistent(systems.load(f"desk-{size}"), pairs, dutch) for size in sizes}
    encoders = {"untrained": encoders["full"].untrained(SEED)} | encoders
    encoders |= {path.name: Encoder.load(path) for path in steps(out)}
    rows, slopes = [], []
    for name, encoder in encoders.items():
        pooled = inside.pooled(encoder, list(pairs["text"]))
        last = max(layer for _, layer in pooled)
        for ((pooling, layer), vectors), method in itertools.product(pooled.items(), METHODS):
            if name.isdecimal() and (layer < last or method not in PREDICTORS):
                continue
            found, key = inside.errors(pairs, vectors, method), (name, pooling, layer, method)
            rows.append((*key, *dataclasses.astuple(inside.mean_error(pairs, found))[:3]))
            for size in sizes if layer == last and method in PREDICTORS else ():
                if name in (size, "untrained"):
                    estimate = inside.prediction(pairs, found, failed[size], encoder)
                    slopes.append((*key, size, failed[size].mean(), *dataclasses.astuple(estimate)[:3]))
    key_columns, numbers = ["encoder", "pooling", "layer", "method"], ["value", "low", "high"]
    weights = {size: systems.load(f"desk-{size}").settings["weights_sha256"] for size in sizes}
    signature = {"pairs_a_template": PAIRS, "seed": SEED, "weights_sha256": weights, "run": out.name}
    save("inside-fits-large", pd.DataFrame(rows, columns=key_columns + numbers), signature)
    save(
        "inside-slopes-large",
        pd.DataFrame(slopes, columns=[*key_columns, "size", "inconsistent", *numbers]),
        signature,
    )


def plain_sentences(out: Path, idioms: list[str]) -> list[str]:
    """Everyday training sentences without a test idiom, some for each of the idioms' words."""
    train = read_table(out.parent / "data/train.tsv")
    train = train[train["origin"] == "tatoeba"]  # the other sources were picked for holding some idiom
    english = train.loc[idioms_in(train["english"], idioms).map(len) == 0, "english"]
    vocabularies = english.map(lambda text: set(words(text)))
    wanted = sorted({word for idiom in idioms for word in idiom.split()})
    return list(
        dict.fromkeys(
            text for word in wanted for text in english[[word in each for each in vocabularies]][:USES]
        )
    )


def idiom_suite() -> Suite:
    suite = suites.load("generated", size=ITEMS_A_CELL, seed=SEED, tests=["idioms"])
    return dataclasses.replace(suite, items=suite.items.query("data == 'synthetic'").reset_index(drop=True))


def idioms(out: Path) -> None:
    """Record each idiom's error and literal rate at each checkpoint."""
    suite = idiom_suite()
    plain = plain_sentences(out, list(suite.language.idioms))
    tables: list[pd.DataFrame] = []
    for path in steps(out):
        system, encoder = systems.load(f"ct2:{path}"), Encoder.load(path)
        items = evaluation.run(system, suite, "paper").items
        items["error"] = inside.idiom_errors(encoder, plain, items)
        items["untrained"] = inside.idiom_errors(encoder.untrained(SEED), plain, items) if not tables else 0
        means = (
            items.rename(columns={"verdict": "literal"})
            .groupby("word")[["literal", "error", "untrained"]]
            .mean()
        )
        known = keyword_controls(system, suite.language, "paper").set_index("word")["known"].astype(int)
        tables.append(means.astype(float).assign(step=int(path.name), known=known))
        tables[-1]["untrained"] = tables[0]["untrained"]
    save(
        "inside-idioms-large",
        pd.concat(tables).reset_index(),
        suite.signature() | {"plain": len(plain)},
    )


def record(out: Path) -> None:
    fits(out)
    idioms(out)


def check(name: str, random: Random) -> str:
    if "idioms" in name:
        raise checking.Unavailable("its checkpoints were not kept")
    size, pooling = random.choice(TRAIN_SIZES), random.choice(inside.POOLINGS)
    encoder, pairs = Encoder.load(systems.MODELS / f"desk-{size}"), inside.template_pairs(PAIRS, SEED)
    errors = inside.errors(pairs, inside.pooled(encoder, list(pairs["text"]))[pooling, 3], "bow")
    found = inside.mean_error(pairs, errors)
    if "slopes" in name:
        failed = inside.inconsistent(systems.load(f"desk-{size}"), pairs, languages.load("nl"))
        found = inside.prediction(pairs, errors, failed, encoder)
    place = {"encoder": size, "pooling": pooling, "layer": 3, "method": "bow"}
    now = pd.DataFrame([place | {"value": found.value, "low": found.low, "high": found.high}])
    checking.expect(results.recorded(name), now, list(place), tolerance=0.003)
    return f"the bag of words for desk-{size}"


if __name__ == "__main__":
    record(Path(sys.argv[1]))
