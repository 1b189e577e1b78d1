"""What a chapter that translates needs: its systems, its measurements, and whose numbers they are."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from paradox import languages, suites
from paradox.book import parameters, prose
from paradox.errors import InputError
from paradox.figures import tables
from paradox.scoring import rates
from paradox.scoring.rules import literal_keyword
from paradox.study import evaluation, results
from paradox.study import runs as run_tables
from paradox.suites.suite import DATA

TOLERANCE = 0.02  # processors round differently, which now and then tips a beam search


@dataclass(frozen=True)
class Measurement:
    """One test on one suite. A recorded measurement has counts and no `items`."""

    test: str
    counts: pd.DataFrame
    signature: dict[str, Any]
    items: pd.DataFrame | None = None

    @property
    def whose(self) -> str:
        return "recorded" if self.items is None else "computed now"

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
        summary = rates.summarise(self.counts, by)
        suite = {"paper": "paper's"}.get(self.signature["suite"], Path(self.signature["suite"]).name)
        return summary.assign(series=summary["system"] + f", {suite} suite ({self.whose})")

    def breakdown(self, by: str) -> pd.DataFrame:
        """Rates by `template` or `word`, without intervals, on the most controlled kind of data there is."""
        summary = self.rates(by).drop(columns=["low", "high"])
        return summary[summary["data"] == min(summary["data"], key=DATA.index)]

    def only(self, words: list[str]) -> "Measurement":
        """The counts for some of the synonyms or idioms."""
        return dataclasses.replace(self, counts=self.counts[self.counts["word"].isin(words)], items=None)

    def rate(self, condition: str, data: str = "synthetic") -> pd.Series:
        """The first system's row of the summary; all missing where the suite has no such items."""
        summary = rates.summarise(self.counts)
        rows = summary[(summary["condition"] == condition) & (summary["data"] == data)]
        return rows.iloc[0] if len(rows) else pd.Series(np.nan, rates.SUMMARY)

    def table(self) -> tables.Html:
        summary = self.rates().rename(columns={"value": "rate", "excluded": "left out"})
        columns = ["system", "condition", "data", "rate", "low", "high", "n", "left out"]
        signed = self.signature
        return tables.table(
            summary[columns + (["warning"] if summary["warning"].any() else [])],
            f"{self.whose.capitalize()}: suite “{Path(signed['suite']).name}”, size {signed['size']}, "
            f"seed {signed['seed']}. Low and high bound the 95% interval, and n counts the items scored.",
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
        if self.signature["suite"] in ("generated", "paper"):
            earlier = recorded(self.test, self.signature["suite"])
            weights = earlier.signature["systems"][0]["weights_sha256"]
            same = [
                each["name"] for each in self.signature["systems"] if each.get("weights_sha256") == weights
            ]
            if same and earlier.signature["suite_hash"] == self.signature["suite_hash"]:
                now = self.rates()
                gap = np.nanmax(
                    abs(now["value"][now["system"] == same[0]].to_numpy() - earlier.rates()["value"])
                )
                verdict = "agree" if gap <= TOLERANCE else "**do not agree**"
                return (
                    f"These rates and the recorded ones {verdict}: the largest difference is {gap:.3f}, "
                    f"against a tolerance of {TOLERANCE}."
                )
        return (
            "No recorded run has these items and this model, so there is nothing to check the rates against."
        )


def recorded(test: str, suite: str) -> Measurement:
    name = f"{test}-{suite}"
    return Measurement(test, results.recorded(name), results.signature(name))


class Chapter:
    """Checks the notebook's parameters, and loads its systems before anything is computed."""

    def __init__(self, **given: Any) -> None:
        parameters.check(**given)
        self.given = given
        if given["profile"] == "paper" and not given["runs"]:
            raise InputError("The paper profile tests the systems of a runs table. Set the parameter runs.")
        self.language = languages.load(given["language"])
        names = [given["systems"]] if isinstance(given["systems"], str) else given["systems"]
        self.runs = run_tables.choose(
            names, Path(given["runs"]) if given["runs"] else None, self.language.code
        )
        self.system = self.runs[0][0]
        self._measured: dict[tuple[str, str, object], Measurement] = {}

    def measure(self, test: str) -> Measurement:
        """On the suite that the parameters name."""
        return self._measure(test, self.given["suite"], self.given["size"])

    def measure_paper_suite(self, test: str) -> Measurement:
        """Recorded under the `quick` profile, which downloads nothing, and computed under the others."""
        if self.given["profile"] == "quick" and self.given["suite"] != "paper":
            return recorded(test, "paper")
        return self._measure(test, "paper", "all" if self.given["profile"] == "paper" else self.given["size"])

    def translate(self, *sentences: str, mark: bool = True) -> tables.Html:
        """The first system's translations, glossed."""
        pairs = list(zip(sentences, self.system.translate(sentences), strict=True))
        return tables.glossed(pairs, self.language.glosses, f"Translated now by {self.system.name}.", mark)

    def example(
        self, measurement: Measurement, condition: str, verdict: int, passing: str = ""
    ) -> tables.Html:
        """The first system's shortest item with that verdict, among those that the glossary covers best.

        With `passing`, the same pair must pass that other condition. Only synthetic items are shown:
        the other kinds hold unfiltered text from the web.
        """
        items = measurement.items
        assert items is not None, "a recorded measurement holds no sentences"
        items = items[(items["system"] == measurement.system) & (items["data"] == "synthetic")].dropna()
        if passing:
            passed = items[(items["condition"] == passing) & (items["verdict"] == 1)]
            items = items[items["source"].isin(passed["source"])]
        items = items[(items["condition"] == condition) & (items["verdict"] == verdict)]
        if items.empty:
            return tables.glossed([], {}, "This run has no such item among its synthetic ones.")
        words = (items["translation"] + " " + items["variant_translation"]).str.split()
        unglossed = words.map(lambda row: sum(not tables.gloss(word, self.language.glosses) for word in row))
        ranked = items.assign(unglossed=unglossed, length=items["source"].str.len())
        item = ranked.sort_values(["unglossed", "length"], kind="stable").iloc[0]
        pairs = [(item["source"], item["translation"]), (item["variant"], item["variant_translation"])]
        caption = f"Translated now by {measurement.system}: a short example, not a random one."
        if condition == "literal" and verdict:
            keyword = literal_keyword(item["translation"], self.language.idioms[item["word"]])
            caption += f" The idiom is “{item['word']}”, and the keyword “{keyword}”."
        return tables.glossed([pair for pair in pairs if pair[0]], self.language.glosses, caption)

    def _measure(self, test: str, suite: str, size: int | str) -> Measurement:
        if (key := (test, suite, size)) not in self._measured:
            loaded = suites.load(suite, self.given["language"], size, self.given["seed"], [test])
            done = evaluation.combine(list(run_tables.evaluations(self.runs, loaded, self.given["rules"])))
            self._measured[key] = Measurement(test, done.counts, done.signature, done.items)
        return self._measured[key]
