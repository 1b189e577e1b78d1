"""The steps of `evaluate` that follow translation: cleaning, verdicts, rates and comparisons."""

from collections.abc import Mapping
from importlib import metadata
from typing import Any, NamedTuple

import pandas as pd

from paradox.errors import InputError
from paradox.io.unwrapping import unwrap
from paradox.names import OWN, QUALITY
from paradox.results import damage, noise
from paradox.results.result import FORMAT, Evaluation
from paradox.scoring import comparison, rates
from paradox.scoring import rules as scoring
from paradox.scoring.edits import CARRIED, NO_LIST, STEADY
from paradox.suites.suite import Suite
from paradox.systems.runs import check_names

WORD_LISTS = ("conjunction", "articles", "synonyms", "idioms", "english", "negations")  # which run.json keeps
_TWO_SYSTEMS = "Give the results of two or more systems, on one suite with one seed."


class Cleaned(NamedTuple):
    """A system's translations, after tags, subword marks and other wrapping have been removed."""

    translations: dict[str, str]  # by source
    doubts: dict[str, str]  # for some sources, what could not be removed
    removed: dict[str, int]  # from how many lines each kind of wrapping was removed


def clean(outputs: Mapping[str, str]) -> Cleaned:
    """Unwrap what a system put out for each sentence."""
    english = list(outputs)
    found = unwrap(list(outputs.values()), english)
    doubts = {english[place]: doubt for place, doubt in found.doubts.items()}
    return Cleaned(dict(zip(english, found.translations, strict=True)), doubts, found.removed)


def with_verdicts(
    items: pd.DataFrame, suite: Suite, cleaned: Cleaned, rules: str, system: str
) -> pd.DataFrame:
    """Return some `items` of the suite as items.tsv has them: with translations, verdicts and warnings."""
    judged = scoring.judge(
        items,
        cleaned.translations,
        suite.language,
        rules,
        suite.controls,
        suite.source_language,
        suite.functions,
    )
    judged.index = pd.RangeIndex(len(judged))
    judged.insert(0, "system", system)
    parts = judged.groupby(judged["data"] == QUALITY)  # the sentences for quality are another kind of text
    judged["warning"] = pd.concat(
        damage.warnings(part, suite, cleaned.translations, cleaned.doubts, rules == "paper")
        for _, part in parts
    )
    return judged


def summarise(items: pd.DataFrame) -> pd.DataFrame:
    """Average verdicts into rates, with 95% intervals.

    Args:
        items: From `judge`, or some of its rows. It may hold several systems.

    Returns:
        One row per rate, as in summary.tsv. A meaningless rate has no `value`, and its `warning` says why.

    Example:
        >>> suite = paradox.load_suite(size=2, tests=["systematicity"])
        >>> backwards = {line: " ".join(word[::-1] for word in line.split()) for line in suite.lines()}
        >>> summary = paradox.summarise(paradox.judge(suite, backwards))
        >>> summary[["condition", "value", "n", "excluded"]]
          condition  value   n  excluded
        0        np    1.0  20         0
        1        vp    1.0  20         0
        2  s1_prime    NaN   0        20
        3        s3    NaN   0        20
    """
    if not (isinstance(items, pd.DataFrame) and {"system", "verdict"} <= set(items) and len(items)):
        raise InputError("Expected a table of one or more items with their verdicts, as `judge` gives it.")
    by_system = items.groupby("system", sort=False)
    return pd.concat([_summary(own, rates.tally(own)) for _, own in by_system], ignore_index=True)


def compare(*results: Evaluation | pd.DataFrame) -> pd.DataFrame:
    """Compare systems that were tested on one suite, item by item.

    Args:
        results: What `evaluate` or `judge` gave. Each system needs a name of its own.

    Returns:
        A row for each rate and each two systems, as in comparison.tsv. It has their paired `difference`,
        its 95% interval, and a p-value that is corrected for the number of rows.

    Example:
        >>> suite = paradox.load_suite(size=1, tests=["substitutivity"])
        >>> lines = suite.lines()
        >>> whole = paradox.judge(suite, {line: line[::-1] for line in lines}, "paper", system="whole")
        >>> start = paradox.judge(suite, {line: line[8::-1] for line in lines}, "paper", system="start")
        >>> paradox.compare(whole, start)[["system_a", "system_b", "condition", "difference"]]
          system_a system_b condition  difference
        0    whole    start  sentence        -1.0
        1    whole    start   synonym        -1.0
    """
    if not results:
        raise InputError(_TWO_SYSTEMS)
    summaries = [each.summary if isinstance(each, Evaluation) else summarise(each) for each in results]
    check_names([name for summary in summaries for name in summary["system"].unique()])
    items = pd.concat([each.items if isinstance(each, Evaluation) else each for each in results])
    places = items.groupby([*comparison.RATE, "template", "word", "line"])
    if items["system"].nunique() < 2 or (places["source"].nunique() > 1).any():
        raise InputError(_TWO_SYSTEMS)
    return comparison.compare(items, pd.concat(summaries))


def evaluation_of(
    judged: pd.DataFrame, suite: Suite, rules: str, about: dict[str, Any], **row: Any
) -> Evaluation:
    """Sum up one system's judged items. `about` describes the system in run.json.

    `row` holds the system's columns in a runs table, which are added to every table of the result.
    """
    counts = rates.tally(judged)
    summary = _summary(judged, counts, noise.warning(about.get("noise_floor", {})))
    if suite.unfit:
        unfit = [
            {"system": about["name"], "test": test.name, "condition": edit, "data": OWN, "warning": reason}
            for edit, reason in suite.unfit.items()
            for test in (CARRIED, STEADY)
            if edit in test.conditions
        ]
        summary = pd.concat([summary, pd.DataFrame(unfit).assign(n=0, excluded=0)], ignore_index=True)
        summary = summary.sort_values("test", kind="stable", ignore_index=True)
    warned = summary.loc[summary["warning"] != "", [*comparison.RATE, "warning"]]
    about = about | {"warnings": warned.to_dict("records")} | row
    signature = {"format": FORMAT, "version": metadata.version("paradox-mt")} | suite.signature()
    signature |= {"rules": rules, "rules_version": scoring.VERSION, "systems": [about]}
    signature["word_lists"] = {key: getattr(suite.language, key) for key in WORD_LISTS}
    if suite.language.note:
        signature["language_note"] = suite.language.note
    return Evaluation(
        summary.assign(**row), judged.assign(**row), counts.assign(**row), signature, suite.language
    )


def _summary(judged: pd.DataFrame, counts: pd.DataFrame, warning: str = "") -> pd.DataFrame:
    """Return one system's rates, with its items' warnings, and one if it fails too many controls."""
    summary = rates.summarise(counts)
    doubted = judged[judged["warning"].fillna("") != ""] if "warning" in judged else judged.head(0)
    warnings = []
    for rate in summary.itertuples():
        test = scoring.TESTS[rate.test]
        # A rate that is derived from other conditions has the warnings of all.
        is_derived = test.conditions and rate.condition not in test.conditions
        conditions = test.conditions if is_derived else [rate.condition]
        own = doubted[(doubted["test"] == rate.test) & (doubted["data"] == rate.data)]
        own = own[own["condition"].isin(conditions)]
        found = [rate.warning, warning]
        found += (part for text in own.get("warning", pd.Series()).unique() for part in text.split("; "))
        if any(each.startswith(damage.WITHHELD) for each in found):
            summary.loc[rate.Index, ["value", "low", "high"]] = float("nan")
        if not rate.n and rate.condition == "negation" and NO_LIST.reason in set(judged.get("reason", ())):
            found = ["no score, as this language has no list of negations, which a word table can give"]
        if not test.conditions:
            found += _doubts_about_pairs(judged[judged["condition"] == rate.condition])
        if "known" in judged and test.control and rate.condition == test.control.condition:
            found += _doubts_about_controls(judged.loc[judged["test"] == rate.test, ["word", "known"]])
        warnings.append("; ".join(filter(None, dict.fromkeys(found))))
    return summary.assign(warning=warnings)


def _doubts_about_controls(items: pd.DataFrame) -> list[str]:
    known = items.groupby("word")["known"].first()
    lacking = len(known) - known.sum()
    if lacking <= rates.WARN_ABOVE * len(known):
        return []
    verb = "fails" if known.notna().any() else "has no translation of"
    return [f"the system {verb} {lacking} of {len(known)} controls"]


def _doubts_about_pairs(items: pd.DataFrame) -> list[str]:
    """Say what makes a rate of the user's own pairs hard to read, whatever the system."""
    doubts = []
    if scoring.lower_is_better(items).nunique() > 1:
        doubts.append("it mixes keywords with pairs, so give each a condition of its own")
    if same := int(((items["source"] == items["variant"]) & items["verdict"].notna()).sum()):
        doubts.append(f"in {same:,} of {len(items):,} pairs the two sentences are the same")
    return doubts
