"""The parts of `record.py` that read all the runs: the study, and the withholding experiment."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

import run_translations as stored
import withholding as experiment
from paradox import systems
from paradox.study import evaluation, results, series
from paradox.study.quality import quality
from paradox.study.runs import Run
from paradox.text.files import read_json, read_table
from paradox.training import run

Named = tuple[Path, str]  # a run's folder, and its group


def _card(model: Path) -> dict[str, Any]:
    return read_json(model / "training.json", run.FORMAT)


def _run(model: Path, group: str) -> Run:
    card = _card(model)
    return stored.replay(model), {"group": group, "seed": card["seed"], "step": card["averaged_steps"][-1]}


def _record(name: str, runs: Sequence[Named], tests: Sequence[str]) -> None:
    last = [_run(folder / "model", group) for folder, group in runs]
    checkpoints = [_run(model, group) for folder, group in runs for model in stored.steps(folder)]
    final, idioms = list(map(stored.final_suite, tests)), stored.checkpoint_suite()
    found = series.measure(last, final, checkpoints, idioms, cache=False)
    about = {"systems": [{"name": system.name, **system.settings} for system, _ in last], "rules": "paper"}
    results.record(f"{name}-final", found.final, about | {"suites": [suite.signature() for suite in final]})
    results.record(f"{name}-curves", found.curves, {"rules": "paper"} | idioms.signature())
    results.record(f"{name}-controls", found.controls.astype({"known": int}), {"rules": "paper"})
    columns = ("seed", "pairs", "updates", "max_updates", "data_sha256")
    cards = [(group, _card(folder / "model")) for folder, group in runs]
    rows = [
        {"group": g, **{key: card[key] for key in columns}, "best": card["averaged_steps"][-1]}
        for g, card in cards
    ]
    results.record(f"{name}-runs", pd.DataFrame(rows), {})


def _study_runs(out: Path) -> list[Named]:
    return [(path.parent, size) for size in series.SIZES for path in sorted(out.glob(f"{size}-seed*/model"))]


def study(out: Path) -> None:
    _record("study", _study_runs(out), list(stored.FINAL_SIZES))


def learning(out: Path) -> None:
    """Each run's validation losses, and its BLEU and chrF."""
    curves, rows, test_sets = [], [], stored.test_sets(out)
    for folder, size in _study_runs(out):
        key = {"group": size, "seed": _card(folder)["seed"]}
        curves.append(read_table(folder / "curve.tsv").drop(columns="seconds").assign(**key))
        system = stored.replay(folder / "model")
        for name, pairs in test_sets.items():
            scores, signatures = quality(system, pairs)
            rows.append({**key, "test_set": name, "sentences": len(pairs), **scores})
    results.record("study-losses", pd.concat(curves), {})
    results.record("study-quality", pd.DataFrame(rows), signatures)


def examples(out: Path) -> None:
    """What the shipped run makes of one of our own sentences for each idiom, at each checkpoint."""
    suite, tables = stored.example_suite(), []
    for model in stored.steps(out / "full-seed1"):
        items = evaluation.run(stored.replay(model), suite, cache=False).items
        tables.append(items[items["template"].isin(["1", ""])].assign(step=int(model.name)))
    table = pd.concat(tables)[["step", "word", "data", "source", "translation", "verdict"]]
    weights = systems.load("desk-full").settings["weights_sha256"]
    results.record("study-examples", table, suite.signature() | {"final_weights_sha256": weights})


def withholding(out: Path) -> None:
    pairs = [(size, half) for size in experiment.SIZES for half in experiment.HALVES]
    runs = [(experiment.folder_of(out, size, half), f"{size} {half}") for size, half in pairs]
    _record("withholding", [each for each in runs if (each[0] / "model").exists()], ["idioms"])
    halves = [(idiom, half) for half in experiment.HALVES for idiom in experiment.withheld(half)]
    results.record("withholding-halves", pd.DataFrame(halves, columns=["word", "half"]), {})
