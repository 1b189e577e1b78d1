"""Ship the finished desk runs, and record what the book shows of them without computing it.

    python experiments/record.py runs/desk [--only PART]...

The folder is the `--out` of `paradox train --recipe desk`. The public data is downloaded or mirrored.
"""

import argparse
import dataclasses
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd

import corpus_statistics
import model_card
from paradox import suites, systems
from paradox.book import chapter
from paradox.book.build import PROJECT
from paradox.figures import plots
from paradox.scoring.rates import CELL
from paradox.study import evaluation, results
from paradox.study.controls import keyword_controls
from paradox.study.quality import quality as measure_quality
from paradox.study.series import SIZES
from paradox.text.files import read_json, read_table, write_table
from paradox.training import run
from paradox.training.folder import RunFolder
from paradox.training.toy import TOY, toy_corpus
from record_study import examples, exposure, learning, study, withholding
from record_trust import audit, german
from run_translations import test_sets

MODEL, RUN, SEED = "desk-full", "full-seed1", 1
CHECKPOINT_SIZE = 3


def _finished(out: Path) -> dict[str, RunFolder]:
    """Seed 1 of each size is the one that ships."""
    folders = {size: RunFolder(out / f"{size}-seed{SEED}") for size in SIZES}
    return {size: folder for size, folder in folders.items() if folder.model.exists()}


def ship(out: Path) -> None:
    for size, folder in _finished(out).items():
        shutil.copytree(folder.model, systems.MODELS / f"desk-{size}", dirs_exist_ok=True)
        card = read_json(folder.model / "training.json", run.FORMAT)
        results.record(results.of_size("curve", size), folder.curve(), card)


def corpus(out: Path) -> None:
    signature = {"data_sha256": read_json(out / RUN / "training.json", run.FORMAT)["data_sha256"]}
    train = read_table(out / "data/train.tsv")
    results.record("corpus-steps", read_table(out / "data/steps.tsv"), signature)
    results.record("corpus-origins", corpus_statistics.origins(train), signature)
    results.record("corpus-frequencies", corpus_statistics.frequencies(train), signature)
    results.record("corpus-overlap", corpus_statistics.overlap(train), signature)


def quality(out: Path) -> None:
    for size in _finished(out):
        system, rows = systems.load(f"desk-{size}"), []
        for name, pairs in test_sets(out).items():
            scores, signatures = measure_quality(system, pairs)
            rows.append({"test_set": name, "sentences": len(pairs), **scores})
        signature = {"systems": [{"name": system.name, **system.settings}], **signatures}
        results.record(results.of_size("quality", size), pd.DataFrame(rows), signature)


def tests(_: Path) -> None:
    for suite in ("generated", "paper"):
        for test, size in chapter.SIZES.items():
            done = evaluation.evaluate(MODEL, suite, size=size, seed=SEED, tests=[test])
            results.record(f"{test}-{suite}", done.counts, done.signature)


def checkpoints(out: Path) -> None:
    folder = RunFolder(out / RUN)
    suite = suites.load("generated", size=CHECKPOINT_SIZE, seed=SEED, tests=["idioms"])
    counts, known = [], []
    for step in folder.milestones():
        system = dataclasses.replace(systems.load(f"ct2:{folder.milestone(step)}"), name=MODEL)
        cells = evaluation.run(system, suite).counts.assign(template="", step=step)
        counts.append(cells.groupby(["step", *CELL], sort=False, as_index=False).sum())
        known.append(keyword_controls(system, suite.language)[["word", "known"]].assign(step=step))
    signature = suite.signature() | {"rules": "paper", "training": _training(out)}
    results.record("checkpoints-idioms", pd.concat(counts), signature)
    results.record("checkpoints-controls", pd.concat(known).astype({"known": int}), signature)


def toy(_: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch) / "data"
        run.prepare(lambda: toy_corpus(SEED), TOY, data)
        folder = run.train(data, TOY, SEED, Path(scratch) / "run", progress=False)
        results.record("toy-curve", folder.curve(), read_json(folder.model / "training.json", run.FORMAT))


def card(_: Path) -> None:
    for size in SIZES:
        (systems.MODELS / f"desk-{size}/README.md").write_text(model_card.text(size), encoding="utf-8")


def figure(_: Path) -> None:
    """For the README and the book's first page."""
    plots.use_style()
    rates = chapter.recorded("systematicity", "paper").beside_the_paper()
    plots.dots(rates, "condition", "data", "consistency").savefig(PROJECT / "book/_static/systematicity.png")
    write_table(PROJECT / "book/_static/systematicity.tsv", rates)


def _training(out: Path) -> dict[str, object]:
    return read_json(out / RUN / "model/training.json", run.FORMAT)


OF_ALL_RUNS = (study, learning, exposure, examples, withholding)  # hours of translation, so only on request
PARTS: dict[str, Callable[[Path], None]] = {
    part.__name__: part
    for part in (ship, corpus, quality, tests, checkpoints, toy, german, audit, card, figure, *OF_ALL_RUNS)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", action="append", choices=PARTS)
    options = parser.parse_args()
    for name in options.only or [name for name, part in PARTS.items() if part not in OF_ALL_RUNS]:
        print(f"Recording {name}", flush=True)
        PARTS[name](options.out)
