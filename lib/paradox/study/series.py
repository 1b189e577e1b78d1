"""Results over training sizes, seeds and checkpoints of a runs table."""

import dataclasses
import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from paradox.scoring import rates
from paradox.scoring.contrasts import student
from paradox.study import evaluation, results
from paradox.study.controls import keyword_controls
from paradox.study.runs import Run
from paradox.suites.suite import Suite

RUN = ["group", "seed"]
SIZES = ("small", "medium", "full")
CONTEXTS = ("synthetic", "semi_natural", "natural")


@dataclass(frozen=True)
class Series:
    """Each table also has the columns `system group seed step`."""

    final: pd.DataFrame  # the counts of each run's last model, a row a cell
    curves: pd.DataFrame  # the idiom counts of its checkpoints, with templates pooled
    controls: pd.DataFrame  # `word known`, for the last models
    whose: str = "computed now"

    @property
    def groups(self) -> list[str]:
        """From the smallest training set to the largest, which is the table's order unless the names say."""
        names = list(dict.fromkeys(self.final["group"]))
        return sorted(names, key=SIZES.index) if set(names) <= set(SIZES) else names

    def where(self, words: Iterable[str]) -> "Series":
        """With only some of the synonyms or idioms."""
        kept = ["", *words]
        final, curves = (table[table["word"].isin(kept)] for table in (self.final, self.curves))
        return dataclasses.replace(self, final=final, curves=curves)

    def known(self, *groups: str) -> list[str]:
        """The idioms whose control most seeds of each of these groups pass."""
        shares = self.controls.groupby(["word", "group"], sort=False)["known"].mean().unstack()
        return list(shares.index[(shares.reindex(columns=list(groups)) > 0.5).all(axis=1)])

    @functools.cached_property
    def clusters(self) -> pd.DataFrame:
        """A row a run, rate and cluster: `group seed test condition data cluster value`."""
        return _by_cluster(self.final, RUN)

    @functools.cached_property
    def curve_clusters(self) -> pd.DataFrame:
        """The same for each checkpoint, with its `step`."""
        return _by_cluster(self.curves, [*RUN, "step"])

    def mean(self, conditions: Sequence[str], data: Sequence[str] = CONTEXTS) -> pd.Series:
        """Over those conditions and kinds of data, for each run and cluster."""
        rows = self.clusters[self.clusters["condition"].isin(conditions) & self.clusters["data"].isin(data)]
        return rows.groupby([*RUN, "cluster"])["value"].mean()

    def rates(self, test: str, by: Sequence[str] = ()) -> pd.DataFrame:
        """A row a group and rate, or with `by=["cluster"]` a row for each template or word as well.

        `value` is the mean over the seeds, and `least most` their range. `low high` is the 95% interval
        that comes from the choice of items alone.
        """
        keys, rows = ["group", "condition", "data", *by], []
        chosen = self.clusters[self.clusters["test"] == test].dropna(subset="value")
        for key, values in chosen.groupby(keys, sort=False):
            clusters, seeds = (values.groupby(each)["value"].mean() for each in ("cluster", "seed"))
            interval = student(clusters.mean(), [(clusters.sem() ** 2, len(clusters) - 1)])
            rows.append(
                (*key, clusters.mean(), *np.clip(interval, 0, 1), seeds.min(), seeds.max(), len(seeds))
            )
        table = pd.DataFrame(rows, columns=[*keys, "value", "low", "high", "least", "most", "seeds"])
        return table.sort_values("group", key=lambda names: names.map(self.groups.index), kind="stable")

    def curve(self) -> pd.DataFrame:
        """The literal rate at each checkpoint: `group seed step data value`."""
        table = self.curve_clusters.groupby([*RUN, "step", "data"], sort=False, as_index=False)[
            "value"
        ].mean()
        return table.sort_values("group", key=lambda names: names.map(self.groups.index), kind="stable")


@functools.cache
def recorded(name: str = "study") -> Series:
    """The desk study, on the paper's suite."""
    final, curves, controls = (results.recorded(f"{name}-{part}") for part in ("final", "curves", "controls"))
    return Series(final, curves, controls, "recorded")


def _by_cluster(counts: pd.DataFrame, run: list[str]) -> pd.DataFrame:
    """As `rates.summarise` does, this pools an idiom's templates, and averages a synonym's."""
    counts = counts.assign(
        cluster=counts["template"].where(counts["test"] == "systematicity", counts["word"]),
        template=counts["template"].where(counts["test"] != "idioms", ""),
    )
    keys = [*run, "test", "condition", "data", "cluster"]
    cells = counts.groupby([*keys, "template"], sort=False)[["hits", "n"]].sum()
    shares = (cells["hits"] / cells["n"].where(cells["n"] > 0)).rename("value").astype(float)
    return shares.groupby(keys, sort=False).mean().reset_index()


def step_of(run: Run) -> float:
    return float(np.nan_to_num(pd.to_numeric(run[1].get("step", ""), errors="coerce"), nan=0))


def last_models(runs: Sequence[Run]) -> list[Run]:
    """Of the rows with one group and seed, that with the highest step. A row without these is its own run."""
    found: dict[object, Run] = {}
    for run in runs:
        key = (run[1].get("group"), run[1].get("seed")) if step_of(run) else run[0].name
        found[key] = max(found.get(key, run), run, key=step_of)
    return list(found.values())


def measure(
    last: Sequence[Run],
    final: Sequence[Suite],
    checkpoints: Sequence[Run] = (),
    idioms: Suite | None = None,
    rules: str = "paper",
    cache: bool = True,
) -> Series:
    """Test the `last` model of each run on the `final` suites, and the `checkpoints` on `idioms`."""

    def columns(run: Run) -> dict[str, object]:
        system, given = run
        group = given.get("group") or system.name.removeprefix("desk-")
        return {"system": system.name, "group": group, "seed": given.get("seed", ""), "step": step_of(run)}

    def counts(run: Run, suite: Suite) -> pd.DataFrame:
        found = evaluation.run(run[0], suite, rules, cache=cache).counts
        return found[found["condition"] != rates.KNOWN].assign(**columns(run))

    finals = pd.concat([counts(run, suite) for run in last for suite in final], ignore_index=True)
    curves = finals.head(0)
    if checkpoints and idioms:
        cells = pd.concat([counts(run, idioms) for run in checkpoints]).assign(template="")
        curves = cells.groupby([*rates.CELL, *RUN, "step"], sort=False, as_index=False).sum()
    controls = [keyword_controls(run[0], final[0].language).assign(**columns(run)) for run in last]
    return Series(
        finals, curves, pd.concat(controls, ignore_index=True).drop(columns=["source", "translation"])
    )
