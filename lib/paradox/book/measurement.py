"""The result of one test, for a chapter: its rates, and whose numbers they are."""

import dataclasses
import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from paradox.book import prose
from paradox.figures import tables
from paradox.languages import Language
from paradox.scoring import rates
from paradox.study import evaluation, reference, results
from paradox.suites.suite import DATA

TOLERANCE = 0.02  # processors round differently, which now and then tips a beam search


@dataclass(frozen=True)
class Measurement:
    """One test on one suite. Where only the counts were recorded, it has no `items`."""

    test: str
    counts: pd.DataFrame
    signature: dict[str, Any]
    items: pd.DataFrame | None = None
    language: Language | None = None

    @classmethod
    def of(cls, test: str, done: evaluation.Evaluation) -> "Measurement":
        return cls(test, done.counts, done.signature, done.items, done.language)

    @functools.cached_property
    def _summary(self) -> pd.DataFrame:
        return rates.summarise(self.counts)

    @property
    def replayed(self) -> bool:
        """Scored now, from translations that were recorded."""
        return any(system.get("kind") == "recorded" for system in self.signature.get("systems", []))

    @property
    def whose(self) -> str:
        return "recorded" if self.items is None or self.replayed else "computed now"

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
        summary = rates.summarise(self.counts, by) if by else self._summary
        suite = {"paper": "paper's"}.get(self.signature["suite"], Path(self.signature["suite"]).name)
        into = "" if self.signature["language"] == "nl" else f", into {self.signature['language']}"
        return summary.assign(series=summary["system"] + f"{into}, {suite} suite ({self.whose})")

    def breakdown(self, by: str) -> pd.DataFrame:
        """Rates by `template` or `word`, without intervals, on the most controlled kind of data there is."""
        summary = self.rates(by).drop(columns=["low", "high"])
        return summary[summary["data"] == min(summary["data"], key=DATA.index)]

    def only(self, words: list[str]) -> "Measurement":
        """The counts for some of the synonyms or idioms."""
        return dataclasses.replace(self, counts=self.counts[self.counts["word"].isin(words)], items=None)

    def rate(self, condition: str, data: str = "synthetic") -> pd.Series:
        """The first system's row of the summary; all missing where the suite has no such items."""
        summary = self._summary
        rows = summary[(summary["condition"] == condition) & (summary["data"] == data)]
        return rows.iloc[0] if len(rows) else pd.Series(np.nan, rates.SUMMARY)

    def table(self, name: str = "") -> tables.Html:
        summary = self.rates().rename(columns={"value": "rate", "excluded": "left out"})
        columns = ["system", "condition", "data", "rate", "low", "high", "n", "left out"]
        signed = self.signature
        return tables.table(
            summary[columns + (["warning"] if summary["warning"].any() else [])],
            f"{self.whose.capitalize()}: suite “{Path(signed['suite']).name}”, size {signed['size']}, "
            f"seed {signed['seed']}. Low and high bound the 95% interval, and n counts the items scored.",
            name=name,
        )

    def beside_the_paper(self) -> pd.DataFrame:
        published = results.published_rates(self.test)
        published = published.assign(series="paper, " + published["size"])
        return pd.concat([published, self.rates()], ignore_index=True)

    def agreement(self) -> str:
        """A sentence on whether the recorded run with the same items and weights gave the same rates."""
        if self.items is None:
            return (
                "These counts are recorded. The `full` profile downloads the suite and computes them again."
            )
        if self.system in reference.MODELS:
            if self.replayed:
                return (
                    "These translations are recorded. With the `hf` extra, the `full` profile runs the model."
                )
            again = evaluation.run(
                reference.recorded(self.system), reference.suite(self.test), self.signature["rules"]
            )
            return _agreement(self.rates()["value"], again.summary["value"])
        if self.signature["suite"] in ("generated", "paper"):
            earlier = recorded(self.test, self.signature["suite"])
            weights = earlier.signature["systems"][0]["weights_sha256"]
            same = [
                each["name"] for each in self.signature["systems"] if each.get("weights_sha256") == weights
            ]
            if same and all(earlier.signature[key] == self.signature[key] for key in ("suite_hash", "rules")):
                now = self.rates()
                return _agreement(now["value"][now["system"] == same[0]], earlier.rates()["value"])
        return "No recorded run has these items, rules and model, so there is nothing to check against."


def _agreement(now: pd.Series, earlier: pd.Series) -> str:
    gap = np.nanmax(abs(now.to_numpy() - earlier.to_numpy()))
    return (
        f"These rates and the recorded ones {'agree' if gap <= TOLERANCE else '**do not agree**'}: "
        f"the largest difference is {gap:.3f}, against a tolerance of {TOLERANCE}."
    )


def recorded(test: str, suite: str) -> Measurement:
    name = f"{test}-{suite}"
    return Measurement(test, results.recorded(name), results.signature(name))
