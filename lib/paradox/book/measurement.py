"""The result of one test, for a chapter: its rates, and whose numbers they are."""

import dataclasses
import functools
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from paradox import Evaluation, evaluation, findings
from paradox.book import prose, tables
from paradox.findings import models, t5
from paradox.names import DATA
from paradox.results import published, stored
from paradox.scoring import rates, statistics

MODEL = "desk-large"  # the chapters' default
TOLERANCE = 0.02  # processors round differently, which now and then tips a beam search


class Measurement(Evaluation):
    """The evaluation of one test, with what a chapter says of it. A record has counts, and no `items`."""

    @classmethod
    def of(cls, done: Evaluation) -> "Measurement":
        """Wrap an evaluation."""
        return cls(done.summary, done.items, done.counts, done.signature, done.language)

    @property
    def test(self) -> str:
        """The test's name."""
        return str(self.counts["test"].iloc[0])

    @functools.cached_property
    def by_papers_rules(self) -> "Measurement":
        """The same translations, judged as the paper does."""
        if self.language is None or self.signature["rules"] == "paper":
            return self
        return Measurement.of(stored.judged_again(self, self.language, "paper"))

    @property
    def replayed(self) -> bool:
        """Whether it was scored now, from translations that were recorded."""
        return any(system.get("kind") == "recorded" for system in self.signature.get("systems", []))

    @property
    def whose(self) -> str:
        """`recorded` or `computed now`."""
        if self.items.empty:
            return findings.whose("models-tests")
        return "recorded" if self.replayed else "computed now"

    @property
    def system(self) -> str:
        """The first system, which the prose describes."""
        return str(self.counts["system"].iloc[0])

    @property
    def name(self) -> str:
        """That system's name, safe in Markdown."""
        return prose.literal(self.system)

    def rates(self, *by: str) -> pd.DataFrame:
        """A summary, with a `series` that says whose each number is."""
        summary = rates.summarise(self.counts, by) if by else self.summary
        suite = {"paper": "paper's"}.get(self.signature["suite"], Path(self.signature["suite"]).name)
        into = "" if self.signature["language"] == "nl" else f", into {self.signature['language']}"
        return summary.assign(series=summary["system"] + f"{into}, {suite} suite ({self.whose})")

    def breakdown(self, by: str) -> pd.DataFrame:
        """Rates by `template` or `word`, without intervals, on the most controlled kind of data there is."""
        summary = self.rates(by).drop(columns=["low", "high"])
        return summary[summary["data"] == min(summary["data"], key=DATA.index)]

    def only(self, words: list[str]) -> "Measurement":
        """The counts for some of the synonyms or idioms."""
        counts = self.counts[self.counts["word"].isin(words)]
        return dataclasses.replace(self, summary=rates.summarise(counts), counts=counts)

    def rate(self, condition: str, data: str = "synthetic") -> pd.Series:
        """The first system's row of the summary; all missing where the suite has no such items."""
        summary = self.summary
        rows = summary[(summary["condition"] == condition) & (summary["data"] == data)]
        return rows.iloc[0] if len(rows) else pd.Series(np.nan, rates.SUMMARY)

    def items_of(self, condition: str, data: str = "synthetic") -> pd.DataFrame:
        """Return the first system's items behind one rate."""
        return self.items.query("system == @self.system and condition == @condition and data == @data")

    def difference(self, first: tuple[str, str], second: tuple[str, str]) -> statistics.Estimate:
        """Estimate one rate minus another, each a (condition, data), paired by template or word."""
        if self.rate(*first).isna()["value"] or self.rate(*second).isna()["value"]:
            return statistics.mean([])
        clusters = rates.by_cluster(self.counts[self.counts["system"] == self.system], [])
        values = clusters.set_index(["condition", "data", "cluster"])["value"].sort_index()
        return statistics.mean(values[first] - values[second]).within(*statistics.DIFFERENCE)

    def versus(self, first: tuple[str, str], second: tuple[str, str], where: str) -> str:
        """Write the first rate, and its paired difference from the second, which is the one `where`."""
        own, other = self.rate(*first), self.rate(*second)
        if pd.isna(own["value"]) or pd.isna(other["value"]):
            return f"{prose.rate(own)}."
        difference = prose.estimate(self.difference(first, second))
        compared = f"{prose.rate(own)}, compared with {other['value']:.2f} {where}"
        return f"{compared}. The paired difference is {difference}."

    def table(self, name: str = "") -> tables.Html:
        """Show the rates, with a caption that says whose they are."""
        summary = self.rates().rename(columns={"value": "rate", "excluded": "left out"})
        signed = self.signature
        items = prose.items_per_cell(signed["size"])
        return tables.of_rates(
            summary[["system", "condition", "data", "rate", "low", "high", "n", "left out", "warning"]],
            f"{self.whose.capitalize()}: suite “{Path(signed['suite']).name}” with {items} and "
            f"seed {signed['seed']}, scored by the {prose.rules(signed['rules'])}. "
            "Low and high are the ends of the 95% interval, and n is the number of items that were scored.",
            name=name,
        )

    def beside_the_paper(self) -> pd.DataFrame:
        """Return the paper's rates and then these, for one plot."""
        return pd.concat([papers_rates(self.test), self.by_papers_rules.rates()], ignore_index=True)

    def agreement(self) -> str:
        """Say whether the recorded run with the same items and weights gave the same rates."""
        if self.items.empty:
            return f"These counts are {self.whose}, and [can be made again](../reference/book.md#profiles)."
        if self.replayed:
            return "These translations are recorded, and [can be made again](../reference/book.md#profiles)."
        now, signed = self.rates().query("system == @self.system")["value"], self.signature
        if self.system in t5.GERMAN:
            replay = evaluation.run(t5.replayed(self.system), t5.suite(self.test), signed["rules"])
            return _agreement(now, replay.summary, signed["rules"])
        if signed["suite"] in ("generated", "paper"):
            earlier = recorded(self.test, signed["suite"], self.system)
            if _identity(earlier.signature) == _identity(signed):  # the records are by the paper's rules
                now = self.by_papers_rules.rates().query("system == @self.system")["value"]
                return _agreement(now, earlier.rates(), "paper")
        return "We have no recorded result for this model on these items, so we cannot check these rates."


def papers_rates(test: str) -> pd.DataFrame:
    """Return the paper's rates, with a `series` for each of its training sizes."""
    table = published.rates(test)
    return table.assign(series="paper, " + table["size"].map(published.size_labels()))


def _identity(signature: dict[str, Any]) -> tuple[object, ...]:
    return signature["suite_hash"], signature["systems"][0].get("weights_sha256")


def _agreement(now: pd.Series, earlier: pd.DataFrame, rules: str) -> str:
    gap = np.nanmax(abs(now.to_numpy() - earlier["value"].to_numpy()))
    return (
        f"Scored by the {prose.rules(rules)}, the rates of this run and of our recorded run "
        f"{'agree' if gap <= TOLERANCE else '**do not agree**'}. "
        f"The largest difference is {gap:.3f}, and we allow {TOLERANCE} because processors round differently."
    )


def recorded(test: str, suite: str, system: str = "desk-full") -> Measurement:
    """Read the finding `models` for the counts of `system`, or else for those of the book's model."""
    name = system if system in models.TESTED else MODEL
    counts = findings.read("models-tests").query("system == @name and suite == @suite and test == @test")
    signature = findings.signature("models-tests")["runs"][f"{name} {suite} {test}"]
    return Measurement(rates.summarise(counts), pd.DataFrame(), counts, signature)
