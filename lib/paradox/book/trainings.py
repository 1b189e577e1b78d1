"""What the chapter on training shows of the runs that `paradox.train` returns."""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from paradox import evaluate, languages, load_system, systems
from paradox.io import datasets
from paradox.names import label
from paradox.results.result import Evaluation, pool
from paradox.suites.text import EXAMPLE
from paradox.systems.model import read_card
from paradox.training.own import OwnFiles
from paradox.training.recipes import RECIPES
from paradox.training.settings import changed

SHIPPED = "desk-large"


def combinations(recipe: str, settings: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return each combination of the settings, which may be lists of values. Refuses an impossible one."""
    values = {
        name: each if isinstance(each, list) else [each]
        for name, each in settings.items()
        if each is not None
    }
    if "max_updates" in values:  # a higher cap after a lower one would go on with the same run
        values["max_updates"] = sorted(values["max_updates"], reverse=True)
    found = [dict(zip(values, chosen, strict=True)) for chosen in itertools.product(*values.values())]
    for each in found:
        changed(RECIPES[recipe], each)
    return found


def test_set(recipe: str, files: Sequence[str] | None, language: str) -> tuple[str, list[Any]]:
    """Return the name and the pairs of the text for BLEU: FLORES, or the held-out pairs of own `files`."""
    if not files:
        return "FLORES devtest", datasets.test_set("flores")
    own = OwnFiles.of(files, None, language)
    if recipe == "paper":
        return "your validation pairs", own.validation()
    return "your validation pairs", own.corpus().valid[["english", "dutch"]].to_numpy().tolist()


def with_shipped(runs: pd.DataFrame, language: str) -> pd.DataFrame:
    """Give each run a `name` for the figures, and add the book's model if the language is its own."""
    named = runs.assign(name=runs["group"] + ", seed " + runs["seed"].astype(str))
    if language != "nl":
        return named
    shipped = {"system": SHIPPED, "group": SHIPPED, "seed": 1, "name": SHIPPED}
    shipped["step"] = read_card(systems.MODELS / SHIPPED)["averaged_steps"][-1]
    return pd.concat([named, pd.DataFrame([shipped])], ignore_index=True)


def tested(models: pd.DataFrame, language: str, size: int | str, seed: int, device: str) -> Evaluation:
    """Run the three tests on each model. A language without their word lists takes the edits of our text."""
    text = None if languages.load(language).conjunction else EXAMPLE
    loaded = []
    for run in models.itertuples():
        row = {"group": run.group, "seed": str(run.seed), "step": str(run.step)}
        loaded.append(dataclasses.replace(load_system(run.system, language, device=device), row=row))
    return evaluate(loaded, language=language, size=size, seed=seed, text=text, noise=0)


def rates(result: Evaluation, models: pd.DataFrame) -> pd.DataFrame:
    """Return the summary, with the `series` and the `rate` that a figure shows."""
    names = models.set_index("system")["name"]
    return _with_rate(result.summary.assign(series=result.summary["system"].map(names)))


def differences(result: Evaluation, models: pd.DataFrame) -> pd.DataFrame:
    """Return each model's paired difference from the first, with intervals over the test items."""
    names = models.set_index("system")["name"]
    table = result.comparison[result.comparison["system_a"] == names.index[0]]
    return _second_minus_first(table, table["system_b"].map(names))


def group_differences(result: Evaluation) -> pd.DataFrame:
    """Return the differences between groups that have several seeds, with intervals that cover the seeds."""
    table = pool(result.counts, result.summary)[1]
    seeds = result.summary.groupby("group")["seed"].nunique()
    table = table[(table["group_a"].map(seeds) > 1) & (table["group_b"].map(seeds) > 1)]
    return _second_minus_first(table, table["group_b"] + " minus " + table["group_a"])


def _second_minus_first(table: pd.DataFrame, series: pd.Series) -> pd.DataFrame:
    turned = table.assign(series=series, value=-table["difference"], low=-table["high"], high=-table["low"])
    return _with_rate(turned[["series", "test", "condition", "data", "value", "low", "high"]])


def _with_rate(table: pd.DataFrame) -> pd.DataFrame:
    rows = zip(table["test"], table["condition"], table["data"], strict=True)
    return table.assign(
        rate=[f"{test}: {label(condition)} ({label(data)})" for test, condition, data in rows]
    )
