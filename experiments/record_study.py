"""The parts of `record.py` that read all the runs: the study, and the withholding experiment.

A run that is not in the folder keeps its recorded rows, so the study can be trained in parts.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

import corpus_statistics
import run_translations as stored
import withholding as experiment
from paradox import languages, systems
from paradox.study import evaluation, results, series
from paradox.study.quality import quality
from paradox.study.runs import Run
from paradox.suites import generated
from paradox.text.files import read_json, read_table
from paradox.text.idioms import idioms_in
from paradox.training import desk, run
from paradox.training.folder import RunFolder

WATCHED, SHIPPED_STEPS = "medium", (200, 500, 1000)
Named = tuple[Path, str]  # a run's folder, and its group


def _card(model: Path) -> dict[str, Any]:
    return read_json(model / "training.json", run.FORMAT)


def _run(model: Path, group: str) -> Run:
    card = _card(model)
    return stored.replay(model), {"group": group, "seed": card["seed"], "step": card["averaged_steps"][-1]}


def _add(name: str, table: pd.DataFrame, settings: dict[str, Any]) -> None:
    """The rows go by size and seed, in whichever order the runs were trained."""
    if (results.RECORDED / f"{name}.tsv").exists():
        earlier = results.recorded(name)
        stays = ~earlier.set_index(series.RUN).index.isin(table.set_index(series.RUN).index)
        if stays.any() and results.signature(name) != settings | {"format": results.FORMAT}:
            raise SystemExit(f"The recorded runs of {name} had other settings. Delete that record first.")
        table = pd.concat([earlier[stays], table]) if stays.any() else table
    place = table["group"].str.split().str[0].map(series.SIZES.index)
    ordered = table.assign(place=place.array).sort_values(["place", *series.RUN], kind="stable")
    results.record(name, ordered.drop(columns="place"), settings)


def _record(name: str, runs: Sequence[Named], tests: Sequence[str]) -> None:
    last = [_run(folder / "model", group) for folder, group in runs]
    checkpoints = [_run(model, group) for folder, group in runs for model in stored.steps(folder)]
    final, idioms = list(map(stored.final_suite, tests)), stored.checkpoint_suite()
    found = series.measure(last, final, checkpoints, idioms, cache=False)
    _add(f"{name}-final", found.final, {"rules": "paper", "suites": [suite.signature() for suite in final]})
    _add(f"{name}-curves", found.curves.drop(columns="system"), {"rules": "paper"} | idioms.signature())
    _add(f"{name}-controls", found.controls.astype({"known": int}), {"rules": "paper"})
    rows = [
        columns
        | {key: _card(folder / "model")[key] for key in ("pairs", "updates", "max_updates", "data_sha256")}
        | {key: system.settings[key] for key in ("weights_sha256", "engine", "device", "precision", "beam")}
        for (folder, _), (system, columns) in zip(runs, last, strict=True)
    ]
    _add(f"{name}-runs", pd.DataFrame(rows), {})


def _study_runs(out: Path) -> list[Named]:
    return [(path.parent, size) for size in series.SIZES for path in sorted(out.glob(f"{size}-seed*/model"))]


def study(out: Path) -> None:
    _record("study", _study_runs(out), list(stored.FINAL_SIZES))


def learning(out: Path) -> None:
    """Each run's validation losses, BLEU and chrF."""
    rows, losses, test_sets = [], [], stored.test_sets(out)
    for folder, size in _study_runs(out):
        key = {"group": size, "seed": _card(folder)["seed"]}
        losses.append(RunFolder(folder).curve().assign(**key)[[*key, "step", "loss"]])
        system = stored.replay(folder / "model")
        for name, pairs in test_sets.items():
            scores, signatures = quality(system, pairs)
            rows.append({**key, "test_set": name, "sentences": len(pairs), **scores})
    _add("study-quality", pd.DataFrame(rows), signatures)
    _add("study-losses", pd.concat(losses), {})


def exposure(out: Path) -> None:
    """How many training pairs of each size have each synonym."""
    train, counts = read_table(out / "data/train.tsv"), []
    for size, share in desk.SHARES.items():
        found = corpus_statistics.frequencies(train[: int(share * len(train))])
        found = found[found["kind"].isin(["british", "american"])]
        counts.append(found.groupby("word", as_index=False)["pairs"].sum().assign(group=size))
    results.record("study-exposure", pd.concat(counts), {})


def examples(out: Path) -> None:
    """What one run's checkpoints make of a sentence of our own for each idiom. Some of them ship."""
    if not (steps := stored.steps(out / f"{WATCHED}-seed1")):
        return
    suite, tables = stored.example_suite(), []
    for model in steps:
        items = evaluation.run(stored.replay(model), suite, cache=False).items
        tables.append(items[items["template"].isin(["1", ""])].assign(step=int(model.name)))
        if int(model.name) in SHIPPED_STEPS:
            shutil.copytree(model, systems.MODELS / f"desk-{WATCHED}/steps/{model.name}", dirs_exist_ok=True)
    table = pd.concat(tables)[["step", "word", "data", "source", "translation", "verdict"]]
    results.record("study-examples", table, suite.signature() | {"model": f"desk-{WATCHED}"})


def withholding(out: Path) -> None:
    groups = {half: f"{experiment.SIZE} {half}" for half in experiment.HALVES}
    _record("withholding", [(experiment.folder_of(out, half), groups[half]) for half in groups], ["idioms"])
    halves = [(idiom, half) for half in groups for idiom in experiment.withheld(half)]
    results.record("withholding-halves", pd.DataFrame(halves, columns=["word", "half"]), {})
    results.record("withholding-idioms", pd.concat(_idioms_met(out, half) for half in groups), {})


def _idioms_met(out: Path, half: str) -> pd.DataFrame:
    """How many of a run's training pairs have each idiom, and what it makes of our own sentence for it."""
    idioms = generated.idioms(languages.load("nl"))
    words, sources = list(idioms["idiom"]), list(idioms["quotation"] + ".")
    english = read_table(experiment.data_of(out, half) / "train.tsv")["english"]
    system = systems.load(f"ct2:{experiment.folder_of(out, half) / 'model'}")
    return pd.DataFrame(
        {
            "word": words,
            "exposure": ["withheld" if word in experiment.withheld(half) else "seen" for word in words],
            "pairs": idioms_in(english, words).explode().value_counts().reindex(words, fill_value=0).array,
            "source": sources,
            "translation": system.translate(sources),
        }
    )
