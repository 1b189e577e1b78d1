"""The experiments on the toy language. The chapters run them, or read their records if fairseq is missing."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

import paradox
from paradox import load_system
from paradox.findings import computes, desk
from paradox.io.files import write_lines
from paradox.training.folder import RunFolder
from paradox.training.toy import toy_corpus, with_idioms

CHANGES: list[dict[str, Any]] = [{}, {"positions": "rotary"}]
# We tried four settings, and kept the one whose three phases are clearest within half a minute.
FOR_IDIOMS: dict[str, Any] = {
    "subwords": 200,
    "positions": "rotary",
    "max_updates": 500,
    "schedule": "linear",
}
IDIOM_ITEMS = 20  # test sentences per idiom


def named(runs: pd.DataFrame, change: Mapping[str, Any]) -> pd.DataFrame:
    """Name the `group` of some runs by their `change` of settings, and by their size if they have several."""
    name = ", ".join(f"{setting} = {value}" for setting, value in change.items()) or "control"
    if runs["group"].nunique() == 1:
        return runs.assign(group=name)
    return runs.assign(group=f"{name}, " + runs["group"].str.partition("+")[0])


def curves(runs: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each validation of each run: `group seed step seconds loss`."""
    tables = []
    for run in runs.itertuples():
        model = Path(run.system.partition(":")[2])
        tables.append(RunFolder(model.parent).curve().assign(group=run.group, seed=run.seed))
    return pd.concat(tables, ignore_index=True)[["group", "seed", "step", "seconds", "loss"]]


def translations(runs: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """Return `pairs` (`english dutch`) once for each run, with its `group`, `seed` and `translation`."""
    tables = []
    for run in runs.itertuples():
        output = load_system(run.system, device="cpu").translate(list(pairs["english"]))
        tables.append(pairs[["english", "dutch"]].assign(group=run.group, seed=run.seed, translation=output))
    return pd.concat(tables, ignore_index=True)


def trained(folder: Path, changes: Sequence[Mapping[str, Any]], **options: Any) -> pd.DataFrame:
    """Train the toy model with each change of its settings. The `options` go to `paradox.train`."""
    return pd.concat(
        named(paradox.train(folder / str(number), recipe="toy", progress=False, **options, **change), change)
        for number, change in enumerate(changes)
    )


@computes("toy-curve", 1)
def learning() -> pd.DataFrame:
    """List the validation losses of the control and of the changed model."""
    return curves(trained(desk.WORK / "toy", CHANGES))


@computes("toy-translations", 1)
def output() -> pd.DataFrame:
    """List what both make of the validation pairs."""
    return translations(trained(desk.WORK / "toy", CHANGES), toy_corpus().valid)


@computes("toy-idioms", 1)
def idioms(occurrences: int = 20, seed: int = 1) -> pd.DataFrame:
    """Train on the toy language with its rare idioms, and list what each checkpoint makes of new uses."""
    corpus = toy_corpus()
    train, unseen = with_idioms(corpus.train, occurrences)
    valid = with_idioms(corpus.valid, 0)[0].head(20)  # This schedule never uses the validation loss.
    test, tables = unseen.groupby("idiom").head(IDIOM_ITEMS)[["idiom", "english"]], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        files, valid_files = _written(train, folder / "train"), _written(valid, folder / "valid")
        options: dict[str, Any] = FOR_IDIOMS | {"recipe": "toy", "seeds": seed, "progress": False}
        paradox.train(folder / "runs", files=files, valid_files=valid_files, **options)
        run = RunFolder(next(folder.glob("runs/*-seed*[0-9]")))
        for step in run.milestones():
            output = load_system(f"ct2:{run.milestone(step)}", device="cpu").translate(list(test["english"]))
            tables.append(test.assign(step=step, translation=output))
    return pd.concat(tables, ignore_index=True)


def _written(pairs: pd.DataFrame, stem: Path) -> list[Path]:
    write_lines(stem.with_suffix(".en"), pairs["english"])
    write_lines(stem.with_suffix(".nl"), pairs["dutch"])
    return [stem.with_suffix(".en"), stem.with_suffix(".nl")]
