"""`paradox compare`: has a system become worse since an earlier result on the same suite?"""

import dataclasses
import re
from pathlib import Path
from typing import Any

import pandas as pd

from paradox.errors import InputError
from paradox.evaluation import quality, stored
from paradox.evaluation.report import report
from paradox.evaluation.result import Evaluation, combine
from paradox.scoring import comparison, rates, rules
from paradox.scoring.significance import SIGNIFICANT, smallest_p
from paradox.text import outputs
from paradox.text.files import write_table, write_text

FILES = ("comparison.tsv", "report.html")
WORSE, BETTER, WITHHELD, WARNED = "worse", "better", "withheld", "warned"
_FAILING = {WORSE: "worse", WITHHELD: "newly withheld", WARNED: "newly warned of"}


@dataclasses.dataclass
class Gate:
    """What comparing two results found."""

    table: pd.DataFrame  # as comparison.tsv, where A is the old system and B the new
    failures: list[str]  # each reason for which the new result is worse
    too_small: list[str]  # each reason for which the suite could not have shown that
    notes: list[str]


def compare_folders(old_folder: Path, new_folder: Path, out: Path) -> Gate:
    """Compare two result folders, and write the table and a report to `out`."""
    if (out / "run.json").exists():
        raise InputError(f"{out} holds a result, whose report would be replaced. Choose another --out.")
    outputs.claim(out, FILES)
    gate = Gate(pd.DataFrame(), [], [], [])
    old, new = _by_the_same_rules(stored.read(old_folder), stored.read(new_folder), gate)
    tables, results = [], []
    for before, after in _pairs(old, new, gate):
        results += [before, after]
        tables.append(_compare(before, after, gate))
    gate.table, both = pd.concat(tables, ignore_index=True), combine(results)
    with outputs.writing(out, FILES) as staging:
        write_table(staging / "comparison.tsv", gate.table)
        page = report(
            both.summary, both.items, gate.table, both.signature, both.language, alerts=gate.failures
        )
        write_text(staging / "report.html", page)
    return gate


def _by_the_same_rules(old: Evaluation, new: Evaluation, gate: Gate) -> tuple[Evaluation, Evaluation]:
    """Unless both results are by the same set of today's rules, judge both again, by the new one's."""
    was, now = old.signature, new.signature
    if was["suite_hash"] != now["suite_hash"]:
        differing = [key for key in ("language", "suite", "size", "seed") if was[key] != now[key]]
        cause = ", ".join(f"{key} {was[key]} and {now[key]}" for key in differing)
        raise InputError(
            f"These are results on different suites ({cause or 'other tests, items or word lists'}). "
            "Run both on one suite."
        )
    if was["rules"] == now["rules"] and was.get("rules_version") == now.get("rules_version") == rules.VERSION:
        return old, new
    language = new.language or old.language or stored.built_in_language(new)  # the hash covers the lists
    if language is None:
        raise InputError("Neither result holds its word lists, to judge it again by. Make the new one again.")
    gate.notes.append(f"Both results were judged again from their translations, by the {now['rules']} rules.")
    return stored.judged_again(old, language, now["rules"]), stored.judged_again(new, language, now["rules"])


def _pairs(old: Evaluation, new: Evaluation, gate: Gate) -> list[tuple[Evaluation, Evaluation]]:
    """Pair the systems: the only one of each, or those of one name."""
    before, after = (list(each.summary["system"].unique()) for each in (old, new))
    if len(before) == len(after) == 1 and before != after:
        return [(old, new)]
    shared = [name for name in before if name in after]
    if not shared:
        raise InputError(
            f"Several systems are paired by name, and the old ({', '.join(before)}) share none with the new "
            f"({', '.join(after)}). Give them the same --name."
        )
    gate.failures += [f"{name} is missing from the new result." for name in before if name not in after]
    gate.notes += [
        f"{name} is only in the new result, so is not compared." for name in after if name not in before
    ]
    return [(_only(old, name, f"{name} (old)"), _only(new, name, f"{name} (new)")) for name in shared]


def _only(result: Evaluation, name: str, new_name: str) -> Evaluation:
    """Keep one system, under a new name."""
    tables = (result.summary, result.items, result.counts)
    summary, items, counts = (each[each["system"] == name].assign(system=new_name) for each in tables)
    listed = [each | {"name": new_name} for each in result.signature["systems"] if each["name"] == name]
    return Evaluation(summary, items, counts, result.signature | {"systems": listed}, result.language)


def _compare(old: Evaluation, new: Evaluation, gate: Gate) -> pd.DataFrame:
    """Compare one system with its baseline. Returns its rows of the table, and adds to the gate's lists."""
    both, name = combine([old, new]), new.signature["systems"][0]["name"]
    table = both.comparison
    was, now = (each.summary.set_index(comparison.RATE) for each in (old, new))
    items = rates.with_known(new.items).groupby(comparison.RATE)
    changes, can_fail = [], []
    for row in table.itertuples():
        rate, test = (row.test, row.condition, row.data), rules.TESTS[row.test]
        own = items.get_group(rate) if rate in items.groups else new.items.assign(condition=row.condition)
        # Consistency should not fall, and keywords should not rise. A rate with both should do neither.
        lower_is_better = test.lower_is_better(own)
        is_loss = (row.difference > 0 and not lower_is_better.all()) or (
            row.difference < 0 and lower_is_better.any()
        )
        changes.append(_change(was.loc[rate], now.loc[rate], row.p_corrected, is_loss))
        clusters, described = (
            own[test.cluster].nunique(),
            f"{name}: {row.test}, {row.condition} on {row.data} data",
        )
        can_fail.append(smallest_p(clusters) * max(table["p"].count(), 1) < SIGNIFICANT)
        if changes[-1] in _FAILING:
            values = (
                f"{row.value_a:.2f} to {row.value_b:.2f}" if changes[-1] == WORSE else now.at[rate, "warning"]
            )
            gate.failures.append(f"{described} is {_FAILING[changes[-1]]} ({values}).")
        elif is_loss and not can_fail[-1]:
            gate.too_small.append(
                f"{described} went from {row.value_a:.2f} to {row.value_b:.2f}, in only {clusters} clusters."
            )
    if not any(can_fail):
        gate.too_small.append(f"{name}: no rate has enough clusters.")
    is_worse, finding = quality.compared(*map(_evidence, (old, new)))
    (gate.failures if is_worse else gate.notes).append(f"{name}: {finding}")
    if is_worse:  # a poorer translator is steadier for nothing
        changes = ["" if change == BETTER else change for change in changes]
    return table.assign(change=changes)


def _change(old: pd.Series, new: pd.Series, p: float, is_loss: bool) -> str:
    """Say what became of one rate, given its two rows of a summary."""
    if pd.notna(old["value"]) and pd.isna(new["value"]):
        return WITHHELD
    if p < SIGNIFICANT and is_loss:
        return WORSE
    if pd.notna(old["value"]) and _kinds(new["warning"]) - _kinds(old["warning"]):
        return WARNED
    return BETTER if p < SIGNIFICANT else ""


def _kinds(warning: str) -> set[str]:
    """Return a rate's warnings, without their numbers."""
    return {re.sub(r"\d[\d.,]*", "", each) for each in warning.split("; ") if each}


def _evidence(result: Evaluation) -> tuple[dict[str, Any], dict[str, str]]:
    return result.signature["systems"][0].get("quality", {}), rules.translations_of(result.items)
