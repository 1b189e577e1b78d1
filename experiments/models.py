"""Ship seed 1 of each finished size, and record what the book shows of it without computing it.

    python -m experiments.models runs/desk [--only PART]...

The folder is the `--out` of `paradox train --recipe desk`. The public data is downloaded or mirrored.
"""

import argparse
import dataclasses
import functools
import shutil
from collections.abc import Callable
from pathlib import Path
from random import Random

import pandas as pd

from experiments.shared import checking, corpus_statistics, model_card, store, translations
from experiments.study import card
from paradox import evaluation, suites, systems
from paradox.book.chapter import ITEMS_A_CELL
from paradox.evaluation.controls import keyword_controls
from paradox.evaluation.quality import quality as measure_quality
from paradox.scoring.rates import CELL
from paradox.study import results
from paradox.text.files import read_table
from paradox.training.folder import RunFolder
from paradox.training.recipes import TRAIN_SIZES

SEED, CHECKPOINT_ITEMS_A_CELL = 1, 3
# The book shows these parts of these sizes alone.
SIZES_OF = {"corpus": ("full", "large"), "tests": ("full", "large"), "checkpoints": ("large",)}
save = functools.partial(store.save, by="models")


def ship(run: RunFolder, size: str) -> None:
    """Copy the model into the package, and record its learning curve."""
    shutil.copytree(run.model, systems.MODELS / f"desk-{size}", dirs_exist_ok=True)
    save(results.of_size("curve", size), run.curve(), card(run.model))


def quality(run: RunFolder, size: str) -> None:
    """Record BLEU and chrF."""
    system, rows = systems.load(f"desk-{size}"), []
    for name, pairs in translations.test_sets(run.path.parent).items():
        scores, signatures = measure_quality(system, pairs)
        rows.append({"test_set": name, "sentences": len(pairs), **scores})
    save(results.of_size("quality", size), pd.DataFrame(rows), _about(size) | signatures)


def corpus(run: RunFolder, size: str) -> None:
    """Record what the training text holds."""
    data = run.path.with_name("data" if size == "full" else f"data-{size}")
    train, signature = read_table(data / "train.tsv"), {"data_sha256": card(run.model)["data_sha256"]}
    save(results.of_size("corpus-steps", size), read_table(data / "steps.tsv"), signature)
    more = (corpus_statistics.frequencies, corpus_statistics.overlap) if size == "large" else ()
    for count in (corpus_statistics.origins, *more):
        save(results.of_size(f"corpus-{count.__name__}", size), count(train), signature)


def tests(_: RunFolder, size: str) -> None:
    """Record the counts of the three tests on both suites, at the chapters' sizes."""
    for suite in ("generated", translations.SUITE):
        for test, items in ITEMS_A_CELL.items():
            done = evaluation.evaluate(
                f"desk-{size}", suite, size=items, seed=SEED, rules="paper", tests=[test]
            )
            save(results.of_size(f"{test}-{suite}", size), done.counts, done.signature)


def checkpoints(run: RunFolder, size: str) -> None:
    """Record the literal rate and the controls over training."""
    suite = suites.load("generated", size=CHECKPOINT_ITEMS_A_CELL, seed=SEED, tests=["idioms"])
    counts, known = [], []
    for model in translations.steps(run.path):
        system, step = dataclasses.replace(systems.load(f"ct2:{model}"), name=f"desk-{size}"), int(model.name)
        cells = evaluation.run(system, suite, "paper").counts.assign(template="", step=step)
        counts.append(cells.groupby(["step", *CELL], sort=False, as_index=False).sum())
        known.append(keyword_controls(system, suite.language, "paper")[["word", "known"]].assign(step=step))
    signature = suite.signature() | {"rules": "paper", "training": card(run.model)}
    save(results.of_size("checkpoints-idioms", size), pd.concat(counts), signature)
    save(results.of_size("checkpoints-controls", size), pd.concat(known).astype({"known": int}), signature)


def _about(size: str) -> dict[str, object]:
    return {"systems": [{"name": f"desk-{size}", **systems.load(f"desk-{size}").settings}]}


PARTS: dict[str, Callable[[RunFolder, str], None]] = {
    part.__name__: part for part in (ship, quality, corpus, tests, checkpoints)
}


def record(out: Path, only: list[str] | None = None) -> None:
    for size in TRAIN_SIZES:
        run = RunFolder(out / f"{size}-seed{SEED}")
        for name in only or PARTS:
            if run.model.exists() and size in SIZES_OF.get(name, TRAIN_SIZES):
                print(f"Recording {name} of {size}", flush=True)
                PARTS[name](run, size)
    model_card.write_all()


def check(name: str, random: Random) -> str:
    part, recorded, signed = name.partition("-")[0], results.recorded(name), results.signature(name)
    if part in ("curve", "checkpoints"):
        raise checking.Unavailable("it follows a training, whose checkpoints were not kept")
    if part == "corpus":
        built = corpus_statistics.cleaned(large=name.endswith("-large"))
        counts = {"origins": corpus_statistics.origins, "frequencies": corpus_statistics.idioms}
        counts["overlap"] = functools.partial(corpus_statistics.overlap, with_suite=False)
        now = built.steps if "steps" in name else counts[name.split("-")[1]](built.train)
        keys = list(now.select_dtypes(exclude="number"))
        checking.expect(recorded.drop_duplicates(keys), now, keys)
        return f"{len(now)} rows, from the corpus cleaned anew"
    system = checking.kept_model(signed["systems"][0]["weights_sha256"])
    if part == "quality":
        return checking.expect_bleu(recorded.set_index("test_set").at["FLORES-101 devtest", "bleu"], system)
    return checking.expect_cells(recorded, system, checking.signed_suite(signed, part), random)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", action="append", choices=PARTS)
    options = parser.parse_args()
    record(options.out, options.only)
