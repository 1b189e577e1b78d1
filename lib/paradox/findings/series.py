"""Results over training sizes, seeds and checkpoints of a runs table."""

import dataclasses
import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from paradox import InputError, Suite, System, evaluation, findings
from paradox.findings import desk, read
from paradox.languages import Language
from paradox.names import pairs_label
from paradox.results import published
from paradox.results.vocabulary import keyword_controls
from paradox.scoring import rates, statistics
from paradox.training.recipes import STEADY, TRAIN_SIZES

RUN = ["group", "seed"]
CONTEXTS = ("synthetic", "semi_natural", "natural")


@dataclass(frozen=True, eq=False)
class Series:
    """The counts of several runs. Each table also has the columns `system group seed step`."""

    final: pd.DataFrame  # the counts of each run's last model, one row per cell
    curves: pd.DataFrame  # the idiom counts of its checkpoints, with templates pooled
    controls: pd.DataFrame  # `word known`, for the last models
    whose: str = "computed now"
    pairs: Mapping[str, int] = dataclasses.field(default_factory=dict)  # in each group's training set
    is_ours: bool = False  # whether these are the book's own runs

    def label(self, group: str) -> str:
        """Name a group by its training pairs, as 174k, where those are known."""
        labels = {name: pairs_label(pairs) for name, pairs in self.pairs.items()}
        return labels[group] if list(labels.values()).count(labels.get(group, "")) == 1 else group

    @functools.cached_property
    def sizes(self) -> dict[str, int] | None:
        """A number for each group that orders them by training size, or None where nothing tells that."""
        names = set(self.final["group"])
        found = {name: self.pairs.get(name) or _as_number(str(name)) or 0 for name in names}
        if not all(found.values()) and names <= set(TRAIN_SIZES):
            found = {name: TRAIN_SIZES.index(name) + 1 for name in names}
        is_ordered = all(found.values()) and len(set(found.values())) == len(names)
        return found if is_ordered or len(names) == 1 else None

    @functools.cached_property
    def groups(self) -> list[str]:
        """The groups, from the smallest training set up, or else by name. Never in the table's order."""
        return (
            sorted(self.sizes, key=self.sizes.__getitem__) if self.sizes else sorted(set(self.final["group"]))
        )

    def where(self, words: Iterable[str]) -> "Series":
        """Keep only some of the synonyms or idioms."""
        kept = ["", *words]
        final, curves = (table[table["word"].isin(kept)] for table in (self.final, self.curves))
        return dataclasses.replace(self, final=final, curves=curves)

    def known(self, *groups: str) -> list[str]:
        """The idioms whose control most seeds of each of these groups pass."""
        if self.controls.empty:  # the paper had none
            return list(self.final["word"].unique())
        shares = self.controls.groupby(["word", "group"], sort=False)["known"].mean().unstack()
        return list(shares.index[(shares.reindex(columns=list(groups)) > 0.5).all(axis=1)])

    @functools.cached_property
    def clusters(self) -> pd.DataFrame:
        """One row per run, rate and cluster: `group seed test condition data cluster value`."""
        return rates.by_cluster(self.final, RUN)

    @functools.cached_property
    def curve_clusters(self) -> pd.DataFrame:
        """The same for each checkpoint, with its `step`."""
        return rates.by_cluster(self.curves, [*RUN, "step"])

    def mean(self, conditions: Sequence[str], data: Sequence[str] = CONTEXTS) -> pd.Series:
        """Average those conditions and kinds of data, for each run and cluster."""
        rows = self.clusters[self.clusters["condition"].isin(conditions) & self.clusters["data"].isin(data)]
        return rows.groupby([*RUN, "cluster"])["value"].mean()

    def rates(self, test: str, by: Sequence[str] = ()) -> pd.DataFrame:
        """One row per group and rate, or with `by=["cluster"]` a row for each template or word as well.

        `value` is the mean over the seeds, and `least most` their range. `low high` is the 95% interval
        that comes from the choice of items alone.
        """
        keys, rows = ["group", "condition", "data", *by], []
        chosen = self.clusters[self.clusters["test"] == test].dropna(subset="value")
        for key, values in chosen.groupby(keys, sort=False):
            rows.append((*key, *statistics.over_seeds(values).values()))
        table = pd.DataFrame(rows, columns=[*keys, "value", "low", "high", "least", "most", "seeds"])
        return self._by_size(table)

    def curve(self) -> pd.DataFrame:
        """The literal rate at each checkpoint: `group seed step data value`."""
        table = self.curve_clusters.groupby([*RUN, "step", "data"], sort=False)["value"].mean().reset_index()
        return self._by_size(table)

    def _by_size(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.sort_values("group", key=lambda names: names.map(self.groups.index), kind="stable")


def of_finding() -> Series:
    """Return the desk study, which is on the paper's suite."""
    return _of_finding(tuple(findings.recomputed()))


@functools.cache
def _of_finding(_: tuple[str, ...]) -> Series:
    tables = ["study-final", "study-curves", "study-controls"]
    final, curves, controls = map(read, tables)
    pairs = {size: desk.pairs(size) for size in final["group"].unique()}
    return Series(final, curves, controls, findings.whose(*tables), pairs, is_ours=True)


@functools.cache
def authors() -> Series:
    """Read the results of Dankers, Bruni and Hupkes, seed by seed. Each is a rate, and counts as one item."""
    curves = published.table("epochs").assign(test="idioms", condition="literal", template="")
    final, curves = (table.assign(hits=table["value"], n=1) for table in (published.table("seeds"), curves))
    pairs = published.table("models").set_index("size")["pairs"].to_dict()
    return Series(final, curves, pd.DataFrame(), "the paper's", pairs)


def step_of(system: System) -> int:
    """Return the `step` in a system's row, or 0 if it is empty."""
    return int(system.row.get("step") or 0)


def of_sizes(runs: Sequence[System]) -> list[System]:
    """Leave out each group that is another one trained on, as in `full-steady`: it is no further size."""
    copies = {run.row.get("group", "") + STEADY for run in runs}
    return [run for run in runs if run.row.get("group") not in copies]


def last_models(runs: Sequence[System]) -> list[System]:
    """Keep the highest step of each group and seed. A row without a step is its own run."""
    found: dict[object, System] = {}
    for run in runs:
        key = (run.row.get("group"), run.row.get("seed")) if step_of(run) else run.name
        found[key] = max(found.get(key, run), run, key=lambda each: (step_of(each), each.name))
    return list(found.values())


def measure(
    last: Sequence[System], suite: Suite, checkpoints: Sequence[System] = (), idioms: Suite | None = None
) -> Series:
    """Test the `last` model of each run on the `suite`, and the `checkpoints` on `idioms`.

    A series stands beside the paper's, so it is judged by the paper's rules.
    """
    pairs: dict[str, int] = {}
    for run in last:
        group, count = _columns(run)["group"], int(run.row.get("pairs") or 0)
        if count and pairs.setdefault(group, count) != count:
            raise InputError(f"The runs of the group {group} have different pairs. A group is one size.")
    final = final_counts(last, [suite])
    curves = curve_counts(checkpoints, idioms) if checkpoints and idioms else final.head(0)
    return Series(final, curves, controls(last, suite.language), pairs=pairs)


def final_counts(runs: Iterable[System], suites: Sequence[Suite], rules: str = "paper") -> pd.DataFrame:
    """Return each run's counts on each suite, with one row per cell."""
    runs = [dataclasses.replace(each, row=_columns(each)) for each in runs]
    return pd.concat(
        [evaluation.run(each, suite, rules).counts for each in runs for suite in suites], ignore_index=True
    )


def curve_counts(checkpoints: Iterable[System], idioms: Suite) -> pd.DataFrame:
    """Return each checkpoint's counts, with an idiom's templates pooled."""
    cells = final_counts(checkpoints, [idioms]).assign(template="")
    return cells.groupby([*rates.CELL, *RUN, "step"], sort=False, as_index=False).sum()


def controls(runs: Iterable[System], language: Language) -> pd.DataFrame:
    """Return, for each run and idiom, whether the model knows the keyword: 1 or 0 in `known`."""
    tables = [
        keyword_controls(each, language, "paper").assign(system=each.name, **_columns(each)) for each in runs
    ]
    return pd.concat(tables, ignore_index=True).drop(columns=["source", "translation"]).astype({"known": int})


def _columns(system: System) -> dict[str, Any]:
    group = system.row.get("group") or system.name.removeprefix("desk-")
    return {"group": group, "seed": system.row.get("seed", ""), "step": step_of(system)}


def _as_number(text: str) -> int | None:
    """Read 44000, 44k or 1.1M."""
    found = re.fullmatch(r"(?i)(\d+(?:\.\d+)?) ?([kmb]?)", text.strip())
    return round(float(found[1]) * 1000 ** ["", "k", "m", "b"].index(found[2].lower())) if found else None
