"""Run a suite on systems, or score translations made elsewhere."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

import pandas as pd

from paradox import suites, systems
from paradox.checks import is_text, is_whole
from paradox.errors import InputError
from paradox.languages import Language
from paradox.scoring import comparison, rates
from paradox.scoring.rules import check_rules, judge, mends_of
from paradox.study import cache as translation_cache
from paradox.study import noise as noise_floors
from paradox.study.report import report
from paradox.suites.suite import TESTS, Suite, read, sentences
from paradox.systems import SystemLike
from paradox.systems.system import System
from paradox.text.files import read_lines, write_json, write_table, write_text
from paradox.text.translations import join_subwords, read_translations, seem_unrelated

FORMAT = 1
_UNRELATED = (
    "the lines do not seem to translate source.txt, and may be for another export or in another order"
)


@dataclass(frozen=True)
class Evaluation:
    """`summary`, `items`, `comparison` and `signature` are what the TSV files and run.json hold."""

    summary: pd.DataFrame
    items: pd.DataFrame
    counts: pd.DataFrame  # a row a cell, from which any rate can be computed again
    signature: dict[str, Any]
    language: Language | None = None

    @functools.cached_property
    def comparison(self) -> pd.DataFrame:
        if len(self.signature["systems"]) < 2:
            return pd.DataFrame(columns=comparison.COLUMNS)
        return comparison.compare(self.items, self.summary)

    def write_tables(self, folder: str | Path) -> None:
        """The quick part of `write`. What would then be out of date is removed."""
        write_table(Path(folder) / "items.tsv", self.items)
        write_table(Path(folder) / "summary.tsv", self.summary)
        write_json(Path(folder) / "run.json", self.signature)
        for name in ("comparison.tsv", "report.html"):
            (Path(folder) / name).unlink(missing_ok=True)

    def write(self, folder: str | Path) -> None:
        self.write_tables(folder)
        if len(self.comparison):
            write_table(Path(folder) / "comparison.tsv", self.comparison)
        page = report(self.summary, self.items, self.comparison, self.signature, self.language)
        write_text(Path(folder) / "report.html", page)


def evaluate(
    system: SystemLike | Sequence[SystemLike],
    suite: str | Path = "generated",
    language: str | Path = "nl",
    size: int | str = 10,
    seed: int = 1,
    rules: str = "paper",
    *,
    tests: Sequence[str] = TESTS,
    beam: int = 5,
    device: str = "auto",
    prompt: str | None = None,
    trust_checkpoint: bool = False,
    fast: bool = False,
    cache: bool = True,
    cache_key: str | None = None,
    noise: int = noise_floors.SENTENCES,
) -> Evaluation:
    """Test one system or several. A system is a name, as for `paradox run`, or a function on a list."""
    check_rules(rules)
    loaded = suites.load(suite, language, size, seed, tests)
    given: Sequence[Any] = system if isinstance(system, list | tuple) else [system]
    options: dict[str, Any] = {"prompt": prompt, "trust_checkpoint": trust_checkpoint, "fast": fast}
    chosen = load_all(given, loaded.language.code, beam, device, **options)
    return combine(
        [run(each, loaded, rules, cache=cache, cache_key=cache_key, noise=noise) for each in chosen]
    )


def load_all(given: Sequence[SystemLike], *arguments: Any, **options: Any) -> list[System]:
    """With the arguments of `systems.load`, so that a bad name shows before anything is translated."""
    chosen = [systems.load(each, *arguments, **options) for each in given]
    check_names([each.name for each in chosen])
    return chosen


def check_names(names: Sequence[str]) -> None:
    if not names or not all(name.strip() for name in names):
        raise InputError("Give at least one system, and no empty name.")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two systems are called {repeated[0]!r}. Give each once, under its own name.")


def testable(system: System, suite: Suite) -> pd.DataFrame:
    """The items on which the system cannot have trained."""
    return suite.items[suite.items["held_out"]] if system.desk_trained else suite.items


def run(
    system: System,
    suite: Suite,
    rules: str = "paper",
    *,
    cache: bool = True,
    cache_key: str | None = None,
    noise: int = 0,
) -> Evaluation:
    """`noise` sentences are translated a second time, for the noise floor."""
    if not (cache_key is None or is_text(cache_key)):
        raise InputError(f"The cache key must be text, such as the system's version; found {cache_key!r}.")
    if not is_whole(noise):
        raise InputError(f"noise must be a number of sentences, from 0; found {noise!r}.")
    items = testable(system, suite)
    if items.empty:
        raise InputError(
            f"{system.name} may have trained on every item of {suite.name}. Choose another suite."
        )
    controls = suite.controls.values() if "controls" in mends_of(rules) else ()
    english = list(dict.fromkeys([*sentences(items), *controls]))
    output = translation_cache.translate(system, english, cache_key) if cache else system.translate(english)
    translations = dict(zip(english, join_subwords(output), strict=True))
    about = {"name": system.name, **system.settings, "held_out_only": system.desk_trained}
    floor = noise_floors.noise_floor(system, translations, noise, suite.seed) if noise else {}
    about |= {"noise_floor": floor} if floor else {}
    return _judged(about, suite, items, translations, rules, noise_floors.warning(floor))


def _judged(
    system: dict[str, Any],
    suite: Suite,
    items: pd.DataFrame,
    translations: Mapping[str, str],
    rules: str,
    doubt: str,
) -> Evaluation:
    """`doubt` is a warning for every rate."""
    judged = judge(items, translations, suite.language, mends_of(rules), suite.controls).reset_index(
        drop=True
    )
    judged.insert(0, "system", system["name"])
    counts = rates.tally(judged)
    summary = rates.summarise(counts)
    doubts = [[warning, doubt] for warning in summary["warning"]]
    if "known" in judged:
        known = judged[judged["test"] == "idioms"].groupby("word")["known"].first()
        if (lacking := len(known) - known.sum()) > rates.WARN_ABOVE * len(known):
            verb = "fails" if known.notna().any() else "has no translation of"
            for index in summary.index[summary["condition"] == "literal"]:
                doubts[index].append(f"the system {verb} {lacking} of {len(known)} controls")
    summary["warning"] = ["; ".join(filter(None, each)) for each in doubts]
    version = metadata.version("paradox-mt")
    signature = {
        "format": FORMAT,
        "version": version,
        **suite.signature(),
        "rules": rules,
        "systems": [system],
    }
    return Evaluation(summary, judged, counts, signature, suite.language)


def combine(evaluations: Sequence[Evaluation]) -> Evaluation:
    """Several systems on one suite."""
    if len(evaluations) == 1:
        return evaluations[0]
    summary, items, counts = (
        pd.concat([getattr(each, table) for each in evaluations], ignore_index=True)
        for table in ("summary", "items", "counts")
    )
    listed = [system for each in evaluations for system in each.signature["systems"]]
    signature = evaluations[0].signature | {"systems": listed}
    return Evaluation(summary, items, counts, signature, evaluations[0].language)


def annotate(evaluation: Evaluation, **columns: str) -> Evaluation:
    """One system's evaluation with its row of a runs table carried into every table."""
    listed = [evaluation.signature["systems"][0] | columns]
    tables = {table: getattr(evaluation, table).assign(**columns) for table in ("summary", "items", "counts")}
    return dataclasses.replace(evaluation, signature=evaluation.signature | {"systems": listed}, **tables)


def score(folder: Path, files: Sequence[Path], names: Sequence[str] = (), rules: str = "paper") -> Evaluation:
    """Each of `files` translates the source.txt in `folder`, line by line."""
    check_rules(rules)
    if names and len(names) != len(files):
        raise InputError(f"Got {len(names)} names for {len(files)} files. Give one --name a file, or none.")
    stems = [file.stem for file in files]
    names = names or (stems if len(set(stems)) == len(stems) else [str(file) for file in files])
    check_names(names)
    suite = read(folder)
    source, english = folder / "source.txt", suite.lines()
    if source.exists() and read_lines(source) != english:
        raise InputError(f"{source} has changed since it was exported. Export it again, and translate that.")
    # An export of format 1 has no controls, and its translations must serve for a new export of that suite.
    outputs = [join_subwords(read_translations(file, english, source, len(suite.controls))) for file in files]
    done = []
    for name, file, lines in zip(names, files, outputs, strict=True):
        about = {"name": name, "kind": "file", "file": str(file), "held_out_only": False}
        doubt = _UNRELATED if seem_unrelated(english[: len(lines)], lines) else ""
        done.append(_judged(about, suite, suite.items, dict(zip(english, lines, strict=False)), rules, doubt))
    return combine(done)
