"""What a chapter that translates needs: its systems, their measurements, and examples."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import display

from paradox import InputError, evaluation, languages, suites
from paradox.book import parameters, prose, tables
from paradox.book.measurement import MODEL, Measurement, recorded
from paradox.findings import series, t5
from paradox.findings.remedies import by_clause
from paradox.findings.study import CHECKPOINT_ITEMS
from paradox.names import OWN, TESTS
from paradox.results import noise
from paradox.results.result import Evaluation, combine
from paradox.suites import text as own_text
from paradox.suites.suite import holds_own_pairs
from paradox.systems import runs as run_tables


class Chapter:
    """Checks the notebook's parameters, and loads its systems before anything is computed."""

    def __init__(self, **given: Any) -> None:
        parameters.start(**given)
        self._given = given = {"systems": MODEL, "rules": "paper"} | given  # which the verdict does not take
        self._from_notebook = [name for name in given if name not in parameters.changed(given)]
        if given["profile"] == "paper" and not given["runs"]:
            raise InputError("The paper profile tests the systems of a runs table. Set the parameter runs.")
        self.language = languages.load(given["language"])
        names = given["systems"] if isinstance(given["systems"], list) else [given["systems"]]
        table = Path(given["runs"]) if given["runs"] else None
        self.runs = run_tables.choose(names, table, self.language.code)
        self.system = self.runs[0]
        self._measured: dict[tuple[str, str, object], Measurement] = {}
        suite = given.get("suite", "generated")
        self.has_own_pairs = suite not in ("generated", "paper", "magpie") and holds_own_pairs(Path(suite))
        # The user's own pairs hold none of the paper's tests, which a chapter then explains on ours.
        self._suite = "generated" if self.has_own_pairs else suite
        if self.has_own_pairs:
            self._measure(OWN, suite, given["size"])

    @property
    def given(self) -> dict[str, Any]:
        """The parameters. One that the reader has changed since is refused, so that no result is stale."""
        if stale := [name for name in parameters.changed(self._given) if name in self._from_notebook]:
            raise InputError(f"The parameter {stale[0]} has changed. Run the cell that sets `chapter` again.")
        return self._given

    def measure(self, test: str) -> Measurement:
        """Run one test, on the suite that the parameters name."""
        return self._measure(test, self._suite, self.given["size"])

    def summary(self, test: str) -> pd.DataFrame:
        """Return that test's rates as in summary.tsv or, if the suite is the user's own pairs, theirs."""
        measured = OWN if self.has_own_pairs else test
        return self._measure(measured, self.given["suite"], self.given["size"]).summary

    def show_own_pairs(self) -> None:
        """Show the rates of the user's own pairs, if that is the suite."""
        if self.has_own_pairs:
            prose.say("Your own pairs have these rates. The rest of this chapter uses the generated suite.")
            display(self._measure(OWN, self.given["suite"], self.given["size"]).table())

    def measure_paper_suite(self, test: str) -> Measurement:
        """Run one test on the paper's suite, by its rules. The `quick` profile reads the record."""
        if self.given["profile"] == "quick" and self.given["suite"] != "paper":
            return recorded(test, "paper", self.system.name)
        size = "all" if self.given["profile"] == "paper" else self.given["size"]
        return self._measure(test, "paper", size).by_papers_rules

    def measure_german(self, test: str, name: str = t5.T5) -> Measurement:
        """Score a public model's recorded German. The `full` profile downloads t5-small, and runs it."""
        live = self.given["profile"] == "full" and name == t5.T5 and t5.runnable()
        system = t5.load_german(name) if live else t5.replayed(name)
        return Measurement.of(evaluation.run(system, t5.suite(test), self.given["rules"]))

    def evaluate(self) -> Evaluation:
        """Run all tests, as `paradox run` does. A language without word lists has only the edits."""
        if self.given.get("text") and not self.language.conjunction:
            return self.edits()
        return self.run(self._given_suite(*TESTS), noise=noise.SENTENCES)

    def edits(self) -> Evaluation:
        """Test the edits of the parameter `text`, or else of our own sentences."""
        text = self.given["text"] or own_text.EXAMPLE
        suite = suites.load_suite(text=text, language=self.given["language"], seed=self.given["seed"])
        return self.run(suite, noise=noise.SENTENCES)

    def run(self, suite: suites.Suite, **options: Any) -> Evaluation:
        """Test all systems on a suite. The `options` go to `evaluation.run`."""
        return combine([evaluation.run(each, suite, self.given["rules"], **options) for each in self.runs])

    def explain(self, test: str) -> Evaluation:
        """Run one test, or the user's own pairs, with the margins of each failing pair."""
        return self.run(self._given_suite(test), explain=True)

    def with_and_without_clauses(self, test: str) -> Evaluation:
        """Run one test, or the user's own pairs, on the first system as it is and clause by clause."""
        both = [self.system, by_clause(self.system, self.language)]
        return evaluation.evaluate(both, self._given_suite(test), rules=self.given["rules"], noise=0)

    def _given_suite(self, *tests: str) -> suites.Suite:
        given = {name: self.given[name] for name in ("suite", "language", "size", "seed")}
        return suites.load_suite(**given, tests=[OWN] if self.has_own_pairs else tests)

    def study(self, tests: Sequence[str] = TESTS) -> series.Series:
        """Read the recorded desk study or, given a runs table, measure that.

        Each run's last model is given the tests, and its checkpoints are given the idioms. The checkpoints
        are the table's own rows, or else those of a checkpoints.tsv beside it.
        """
        if not self.given["runs"]:
            return series.of_finding()
        runs, table = series.of_sizes(self.runs), Path(self.given["runs"])
        last = series.last_models(runs)
        checkpoints = runs if len(last) < len(runs) else []
        beside = table.parent / "checkpoints.tsv"
        if table.name == "runs.tsv" and not checkpoints and beside.is_file():
            checkpoints = series.of_sizes(run_tables.choose([], beside, self.language.code))
        name, language, size, seed = self._suite, *(self.given[each] for each in ("language", "size", "seed"))
        if self.given["profile"] == "paper":
            name, size = "paper", "all"
        suite, idioms = suites.load_suite(name, language, size, seed, tests), None
        if checkpoints and "idioms" in tests:
            few = CHECKPOINT_ITEMS if size == "all" else min(size, CHECKPOINT_ITEMS)
            idioms = suites.load_suite(name, language, few, seed, ["idioms"])
        return series.measure(last, suite, checkpoints, idioms)

    def translate(self, *sentences: str | Sequence[str], mark: bool = True) -> tables.Html:
        """Show the first system's translations of sentences, or of a list of them, glossed."""
        english = [text for each in sentences for text in ([each] if isinstance(each, str) else each)]
        pairs = list(zip(english, self.system.translate(english), strict=True))
        caption = f"Translated now by {self.system.name}."
        return tables.glossed(pairs, self.language.all_glosses(), caption, mark)

    def example(
        self, measurement: Measurement, condition: str, verdict: int, passing: str = ""
    ) -> tables.Html:
        """Show the first system's shortest item with that verdict, among those that the glossary covers best.

        With `passing`, the same pair must pass that other condition. Only synthetic items are shown:
        the other kinds hold unfiltered text from the web.
        """
        items, language = measurement.items, measurement.language or self.language
        items = items.dropna(subset="verdict").query("system == @measurement.system and data == 'synthetic'")
        if passing:
            passed = items[(items["condition"] == passing) & (items["verdict"] == 1)]
            items = items[items["source"].isin(passed["source"])]
        items = items[(items["condition"] == condition) & (items["verdict"] == verdict)]
        if items.empty:
            return tables.glossed([], {}, "This run has no such item among its synthetic ones.")
        unglossed = tables.unglossed(items, language.glosses)
        ranked = items.assign(unglossed=unglossed, length=items["source"].str.len())
        item = ranked.sort_values(["unglossed", "length"], kind="stable").iloc[0]
        pairs = [(item["source"], item["translation"]), (item["variant"], item["variant_translation"])]
        made = "Recorded from" if measurement.replayed else "Translated now by"
        caption = f"{made} {measurement.system}. We chose this example for its shortness, not at random."
        if condition == "literal" and verdict:
            caption += f" The idiom is “{item['word']}”, and the keyword is “{item['reason']}”."
        return tables.glossed([pair for pair in pairs if pair[0]], language.all_glosses(), caption)

    def _measure(self, test: str, suite: str, size: int | str) -> Measurement:
        if (key := (test, suite, size)) not in self._measured:
            loaded = suites.load_suite(suite, self.given["language"], size, self.given["seed"], [test])
            self._measured[key] = Measurement.of(self.run(loaded))
        return self._measured[key]
