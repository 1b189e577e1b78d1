"""What report.html shows: the rates, the paper's beside them, and each failure with its evidence."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from paradox.evaluation import noise, published
from paradox.figures.report import page
from paradox.languages import Language
from paradox.scoring import rates, rules
from paradox.scoring.differences import KINDS
from paradox.scoring.edits import CARRIED, STEADY
from paradox.text.sentences import unescape

MOST_FAILURES = 20_000  # a larger page is slow to open, and items.tsv has them all
MOST_BESIDE = 15_000  # items of a system that are judged again, by the paper's rules


def report(
    summary: pd.DataFrame,
    items: pd.DataFrame,
    comparison: pd.DataFrame,
    signature: dict[str, Any],
    language: Language | None,
    groups: Sequence[pd.DataFrame] = (),
    alerts: Sequence[str] = (),
) -> str:
    """Return the text of report.html. Of very many failures it holds a sample.

    `groups` are the two tables of `groups.pool`, and `alerts` stand at the top.
    """
    failed = rules.failed(items)
    shown = items[["system", "condition", "data"]].reset_index(drop=True)[failed.to_numpy()]
    if len(shown) > MOST_FAILURES:
        shuffled = shown.sample(frac=1, random_state=1).groupby(list(shown))
        shown = shuffled.head(max(1, MOST_FAILURES // shuffled.ngroups)).sort_index()
    failures = items.iloc[shown.index]
    failures = failures.assign(evidence=failures["reason"], by_keyword=failures["variant"] == "")
    is_own_text = bool(summary["test"].isin([CARRIED.name, STEADY.name]).any())
    if is_own_text:  # what was lost comes before what merely moved
        failures = failures.sort_values("difference", key=lambda kinds: kinds.map(KINDS.index), kind="stable")
        failures = failures.sort_values("test", kind="stable")
    if "margin" in failures:
        failures = _by_swing(failures)
    for column in ("translation", "variant_translation"):
        failures[column] = failures[column].map(unescape)
    papers = pd.concat(published.rates(name) for name, test in rules.TESTS.items() if test.is_the_papers)
    papers["size"] = papers["size"].map(published.size_labels()) + " pairs"
    floors = {each["name"]: noise.describe(each.get("noise_floor")) for each in signature["systems"]}
    if "rule" in items:
        own_rules = items.groupby("condition")["rule"].unique().map(", ".join)
        summary = summary.assign(rule=summary["condition"].map(own_rules))
    tests = {name: rules.TESTS[name] for name in summary["test"].unique()}
    lowest = [tests[row.test].limits(row.condition)[0] for row in summary.itertuples()]
    return page(
        summary.assign(lowest=lowest),
        {name: (test.title, test.measure) for name, test in tests.items()},
        _by_papers_rules(summary, items, signature, language),
        papers,
        comparison,
        failures,
        int(failed.sum()),
        floors,
        signature,
        groups,
        alerts,
        _counted(items[failed]) if is_own_text else None,
    )


def _counted(failures: pd.DataFrame) -> dict[tuple[str, ...], int]:
    """Count each system's losses by edit, and its other failures by their difference."""
    kind = failures["condition"].where(failures["test"] == CARRIED.name, failures["difference"])
    return failures.groupby(["system", kind]).size().to_dict()


def _by_papers_rules(
    summary: pd.DataFrame, items: pd.DataFrame, signature: dict[str, Any], language: Language | None
) -> pd.DataFrame:
    """Return the rates that may stand beside the paper's: those of its tests, by its rules.

    Of a very large suite it judges a sample, since that is a second scoring.
    """
    tests = [name for name, test in rules.TESTS.items() if test.is_the_papers]
    summary = summary[summary["test"].isin(tests)]
    if signature["rules"] == "paper" or summary.empty or language is None:
        return summary if signature["rules"] == "paper" else summary.head(0)
    counts = []
    for places in items.groupby("system", sort=False).indices.values():
        if len(places) > MOST_BESIDE:
            places = np.sort(np.random.default_rng(1).choice(places, MOST_BESIDE, replace=False))
        own = items.iloc[places].drop(columns="known", errors="ignore")
        own = own[own["test"].isin(tests)]
        found = rules.verdicts(own, rules.translations_of(own), language, "paper")
        counts.append(rates.tally(own.assign(verdict=found["value"])))
    return rates.summarise(pd.concat(counts))


def _by_swing(failures: pd.DataFrame) -> pd.DataFrame:
    """Put the largest change of mind first, and add the margins to the evidence."""
    failures = failures.assign(swing=failures["margin"] + failures["variant_margin"])
    evidence = []
    for item in failures.itertuples():
        numbers = (
            f"Margins {item.margin:.2f} and {item.variant_margin:.2f} nats, a swing of {item.swing:.2f}."
        )
        evidence.append(f"{numbers} {item.evidence}" if pd.notna(item.swing) else item.evidence)
    return failures.assign(evidence=evidence).sort_values("swing", ascending=False, kind="stable")
