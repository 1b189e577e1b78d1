"""What a test of one or more systems found, and the folder that holds it."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from paradox import names
from paradox.io import outputs
from paradox.io.files import write_json, write_table, write_text
from paradox.languages import Language
from paradox.results.report import report
from paradox.scoring import comparison, rates, rules, statistics

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT = 1  # of run.json
FIGURES = ("rates.svg", "rates.pdf")  # of several systems
FILES = ("items.tsv", "summary.tsv", "run.json", "comparison.tsv", "report.html", *FIGURES)
GROUP_FILES = ("groups.tsv", "group_comparison.tsv")  # only where runs share a group
MOST_BESIDE = 15_000  # items of a system that are judged again, by the paper's rules
MOST_PAIRED = 20  # with more systems than this, each is compared only with the first

POOLED = ["group", *comparison.RATE, "value", "low", "high", "least", "most", "seeds", "warning"]
CONTRASTS = ["group_a", "group_b", *comparison.RATE, "difference", "low", "high", "warning"]


@dataclass(frozen=True)
class Evaluation:
    """The result of `evaluate`.

    Attributes:
        summary: One row per rate, as in summary.tsv.
        items: One row per item, with its translations and its verdict, as in items.tsv.
        counts: One row per cell, from which any rate can be computed again.
        signature: All that the numbers depend on, as in run.json.
        language: The word lists that the rules used.
    """

    summary: pd.DataFrame
    items: pd.DataFrame
    counts: pd.DataFrame
    signature: dict[str, Any]
    language: Language | None = None

    @functools.cached_property
    def comparison(self) -> pd.DataFrame:
        """The paired difference in each rate between each two systems, as in comparison.tsv."""
        if len(self.signature["systems"]) < 2:
            return pd.DataFrame(columns=comparison.COLUMNS)
        first, *others = (system["name"] for system in self.signature["systems"])
        pairs = [(first, other) for other in others] if len(others) >= MOST_PAIRED else []
        return comparison.compare(self.items, self.summary, pairs)

    def plot(self) -> "Figure":
        """Return a matplotlib figure of the rates and their 95% intervals. A hollow dot has a warning."""
        from paradox.results.dots import of_summary  # scoring should not wait for matplotlib

        return of_summary(self.summary)

    def write_tables(self, folder: str | Path) -> None:
        """Write all but the comparison and the report, which take longer. Earlier ones are removed."""
        with outputs.writing(Path(folder), _files(Path(folder))) as staging:
            self._write_tables(staging)

    def write(self, folder: str | Path) -> None:
        """Write the tables, run.json and report.html to `folder`. No one else's file is replaced."""
        with outputs.writing(Path(folder), _files(Path(folder))) as staging:
            self._write_tables(staging)
            pooled = pool(self.counts, self.summary)
            for name, table in zip(GROUP_FILES, pooled, strict=True):
                if len(table):
                    write_table(staging / name, table)
            if len(self.comparison):
                write_table(staging / "comparison.tsv", self.comparison)
                from paradox.results.dots import save

                save(self.plot(), [staging / name for name in FIGURES])
            write_text(staging / "report.html", self.page(self.comparison, pooled))

    def page(
        self, compared: pd.DataFrame, pooled: Sequence[pd.DataFrame] = (), alerts: Sequence[str] = ()
    ) -> str:
        """Return the text of report.html, with those comparisons, tables of groups and alerts."""
        beside = self.summary.head(0)
        if self.signature["rules"] != "paper" and self.language:
            beside = _by_the_papers_rules(self.items, self.language)
        return report(self.summary, self.items, compared, self.signature, beside, pooled, alerts)

    def _write_tables(self, folder: Path) -> None:
        write_table(folder / "items.tsv", self.items)
        write_table(folder / "summary.tsv", self.summary)
        write_json(folder / "run.json", self.signature)


def _by_the_papers_rules(items: pd.DataFrame, language: Language) -> pd.DataFrame:
    """Return the rates that may stand beside the paper's: those of its tests, by its rules.

    Of a very large suite it judges a sample, since that is a second scoring.
    """
    counts = []
    for places in items.groupby("system", sort=False).indices.values():
        if len(places) > MOST_BESIDE:
            places = np.sort(np.random.default_rng(1).choice(places, MOST_BESIDE, replace=False))
        own = items.iloc[places].drop(columns="known", errors="ignore")
        if len(own := own[own["test"].isin(names.TESTS)]):
            found = rules.verdicts(own, rules.translations_of(own), language, "paper")
            counts.append(rates.tally(own.assign(verdict=found["value"])))
    return rates.summarise(pd.concat(counts)) if counts else pd.DataFrame(columns=rates.SUMMARY)


def claim(folder: Path) -> None:
    """Refuse a folder in which results cannot be written, before any work is done."""
    outputs.claim(folder, _files(folder))


def _files(folder: Path) -> list[str]:
    return [*FILES, *(name for name in GROUP_FILES if name in outputs.written(folder))]


def combine(evaluations: Sequence[Evaluation]) -> Evaluation:
    """Join the evaluations of several systems on one suite."""
    if len(evaluations) == 1:
        return evaluations[0]
    summary, items, counts = (
        pd.concat([getattr(each, table) for each in evaluations], ignore_index=True)
        for table in ("summary", "items", "counts")
    )
    listed = [system for each in evaluations for system in each.signature["systems"]]
    signature = evaluations[0].signature | {"systems": listed}
    return Evaluation(summary, items, counts, signature, evaluations[0].language)


def pool(counts: pd.DataFrame, summary: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return `POOLED`, one row per group and rate, and `CONTRASTS`, a row for each rate and two groups.

    Both are empty unless two runs share a group. A rate that is withheld for a run is pooled without it.
    """
    runs, pooled, contrasts = _last_steps(summary), [], []
    if runs["group"].duplicated().any():
        summary = summary[summary["system"].isin(runs["system"])]
        values = rates.by_cluster(counts, ["system"]).dropna(subset="value")
        values = values.merge(summary.dropna(subset="value")[[*rates.RATE, "group"]])
        values = values.rename(columns={"system": "seed"})  # a run is a seed, whatever its number
        for key, of_rate in summary.groupby(comparison.RATE, sort=False):
            rate = dict(zip(comparison.RATE, key, strict=True))
            own = values[(values[comparison.RATE] == list(key)).all(axis=1)]
            lowest, highest = rules.TESTS[rate["test"]].limits(rate["condition"])
            groups = list(of_rate["group"].unique())
            for group in groups:
                found = statistics.over_seeds(own[own["group"] == group], (lowest, highest))
                pooled.append({"group": group, **rate, **found, "warning": _warnings(of_rate, group)})
            for a, b in itertools.combinations(groups, 2):
                gap = statistics.contrast(own, {a: 1, b: -1}).within(lowest - highest, highest - lowest)
                contrasts.append((a, b, *key, gap.value, gap.low, gap.high, _warnings(of_rate, a, b)))
    return pd.DataFrame(pooled, columns=POOLED), pd.DataFrame(contrasts, columns=CONTRASTS)


def _last_steps(summary: pd.DataFrame) -> pd.DataFrame:
    """Return the systems that have a group, and of the checkpoints of one seed only the last."""
    runs = summary.drop_duplicates("system")
    runs = runs.reindex(columns=["system", "group", "seed", "step"], fill_value="").fillna("")
    runs = runs[runs["group"] != ""].assign(step=lambda rows: pd.to_numeric(rows["step"], errors="coerce"))
    return runs[~(runs["step"] < runs.groupby(["group", "seed"])["step"].transform("max"))]


def _warnings(of_rate: pd.DataFrame, *groups: str) -> str:
    warned = of_rate[of_rate["group"].isin(groups) & (of_rate["warning"] != "")]
    return "; ".join(warned["system"] + ": " + warned["warning"])
