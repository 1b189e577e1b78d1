"""`paradox compare`: has a system become worse since an earlier result on the same suite?"""

import dataclasses
import re
from pathlib import Path
from typing import Any

import pandas as pd

from paradox.errors import InputError
from paradox.io import outputs
from paradox.io.files import write_table, write_text
from paradox.names import EDITS_OF
from paradox.results import quality, stored
from paradox.results.result import Evaluation, combine
from paradox.scoring import comparison, rates, rules
from paradox.scoring.comparison import SIGNIFICANT, smallest_p

FILES = ("comparison.tsv", "report.html")
WORSE, BETTER, WITHHELD, WARNED = "worse", "better", "withheld", "warned"
FEWEST_PASSES = 5  # of fewer items, most may be left out by chance
_MORE = "Give it more rows, templates or words."
# These warnings say that a rate is hard to measure, and not that the translations are damaged.
_OF_MEASURING = re.compile("were left out|no interval|no score")


@dataclasses.dataclass
class Gate:
    """What comparing two results found."""

    table: pd.DataFrame  # as comparison.tsv, where A is the old system and B the new
    failures: list[str]  # each reason for which the new result is worse
    unknowns: list[str]  # each reason for which it cannot be told whether it is
    notes: list[str]


def compare_folders(old_folder: Path, new_folder: Path, out: Path) -> Gate:
    """Compare two result folders, and write the table and a report to `out`."""
    if (out / "run.json").exists():
        raise InputError(f"{out} holds a result, whose report would be replaced. Choose another --out.")
    outputs.claim(out, FILES)
    gate = Gate(pd.DataFrame(), [], [], [])
    old, new = stored.read(old_folder), stored.read(new_folder)
    _check_suites(old, new)
    # Before version 4 of the rules, a sentence was given another variant.
    has_same_edits = len({each.signature.get("rules_version", 0) < 4 for each in (old, new)}) == 1
    old, new = _on_shared_edits(*_by_the_same_rules(old, new, gate), has_same_edits, gate)
    tables, results = [], []
    for before, after in _pairs(old, new, gate):
        results += [before, after]
        tables.append(_compare(before, after, gate))
    gate.table, both = pd.concat(tables, ignore_index=True), combine(results)
    with outputs.writing(out, FILES) as staging:
        write_table(staging / "comparison.tsv", gate.table)
        write_text(staging / "report.html", both.page(gate.table, alerts=gate.failures))
    return gate


def _check_suites(old: Evaluation, new: Evaluation) -> None:
    """Refuse results on different suites. Only the user's own text may have changed in between."""
    was, now = old.signature, new.signature
    is_own_text = all(each.items["test"].isin(EDITS_OF).all() for each in (old, new))
    keys = ("language", "source_language", "seed", *(() if is_own_text else ("suite", "size")))
    cause = ", ".join(
        f"{key} {was.get(key)} and {now.get(key)}" for key in keys if was.get(key) != now.get(key)
    )
    if was["suite_hash"] != now["suite_hash"] and (cause or not is_own_text):
        raise InputError(
            f"These are results on different suites ({cause or 'other tests, items or word lists'}). "
            "Run both on one suite."
        )


def _on_shared_edits(
    old: Evaluation, new: Evaluation, by_variant: bool, gate: Gate
) -> tuple[Evaluation, Evaluation]:
    """Keep only the edited sentences that both results have, and number them as the new result does."""
    key = [*comparison.RATE, "source", *(["variant"] if by_variant else [])]
    was, now = (each.items[each.items["test"].isin(EDITS_OF)] for each in (old, new))
    shared = now[[*key, "template", "line"]].drop_duplicates(key).merge(was[key].drop_duplicates())
    if shared.empty and len(now) == len(new.items):
        raise InputError(f"{old.signature['suite']} and {new.signature['suite']} have no sentence in common.")
    had, has = (set(each[comparison.RATE].itertuples(index=False, name=None)) for each in (was, shared))
    gate.unknowns += [f"{_described(rate)} has no items in the new result." for rate in sorted(had - has)]

    def kept(result: Evaluation, edits: pd.DataFrame) -> Evaluation:
        renumbered = edits.drop(columns=["template", "line"]).merge(shared)[list(edits)]
        items = pd.concat([result.items.drop(edits.index), renumbered], ignore_index=True)
        return dataclasses.replace(result, items=items)

    return kept(old, was), kept(new, now)


def _described(rate: tuple[str, ...]) -> str:
    return "{}, {} on {} data".format(*rate)


def _by_the_same_rules(old: Evaluation, new: Evaluation, gate: Gate) -> tuple[Evaluation, Evaluation]:
    """Unless both results are by the same set of today's rules, judge both again, by the new one's."""
    was, now = old.signature, new.signature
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
    added = [name for name in after if name not in before]
    gate.notes += [f"{name} is only in the new result, so is not compared." for name in added]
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
    changes, can_fail, unmeasured = [], [], _mostly_left_out(old.items, new.items)
    for row in table.itertuples():
        rate, test = (row.test, row.condition, row.data), rules.TESTS[row.test]
        own = items.get_group(rate) if rate in items.groups else new.items.assign(condition=row.condition)
        # Consistency should not fall, and keywords should not rise. A rate with both should do neither.
        lower_is_better = test.lower_is_better(own)
        fell, rose = row.difference > 0, row.difference < 0  # the difference is old minus new
        is_loss = (fell and not lower_is_better.all()) or (rose and lower_is_better.any())
        change = _change(was.loc[rate], now.loc[rate], row.p_corrected, is_loss, rate in unmeasured)
        changes.append(change)
        clusters, described = own[test.cluster].nunique(), f"{name}: {_described(rate)}"
        can_fail.append(smallest_p(clusters) * max(table["p"].count(), 1) < SIGNIFICANT)
        fall, warning = f"{row.value_a:.2f} to {row.value_b:.2f}", now.at[rate, "warning"]
        if change == WORSE:
            gate.failures.append(f"{described} is worse ({fall}).")
        elif change and change != BETTER and _new_damage(was.loc[rate], now.loc[rate]):
            gate.failures.append(f"{described} is newly warned of ({warning}).")
        elif change == WITHHELD:
            why = warning or "most items are left out"
            gate.unknowns.append(f"{described} can no longer be measured ({why}).")
        elif is_loss and not can_fail[-1]:
            gate.unknowns.append(f"{described} went from {fall}, in only {clusters} clusters. {_MORE}")
    if not any(can_fail):
        gate.unknowns.append(f"{name}: no rate has enough clusters for a loss to be significant. {_MORE}")
    if rules.translations_of(old.items) != rules.translations_of(new.items):
        _doubt_low_rates_without_a_baseline(now[~now.index.isin(was.index)], name, gate)
    is_worse, finding = quality.compared(*map(_evidence, (old, new)))
    (gate.failures if is_worse else gate.notes).append(f"{name}: {finding}")
    if is_worse:  # a poorer translator can be more consistent without being better
        changes = ["" if change == BETTER else change for change in changes]
    return table.assign(change=changes)


def _doubt_low_rates_without_a_baseline(added: pd.DataFrame, name: str, gate: Gate) -> None:
    """A changed system does not pass if it loses most edits, and the old result has no such rate to show."""
    for row in added[added["high"] < 0.5].itertuples():
        gate.unknowns.append(
            f"{name}: {_described(row.Index)} is only {row.value:.2f}, and the old result lacks this rate. "
            "Make the baseline again."
        )


def _mostly_left_out(old: pd.DataFrame, new: pd.DataFrame) -> set[tuple[str, ...]]:
    """Return the rates in which most items that the old system passed now get no verdict."""
    place = [*comparison.RATE, "template", "word", "line"]
    passed = old.loc[old["verdict"].notna() & ~rules.failed(old), place].merge(new[[*place, "verdict"]])
    gone = passed.assign(gone=passed["verdict"].isna()).groupby(comparison.RATE)["gone"]
    shares = gone.agg(["mean", "size"])
    return set(shares.index[(shares["mean"] > 0.5) & (shares["size"] >= FEWEST_PASSES)])


def _change(old: pd.Series, new: pd.Series, p: float, is_loss: bool, is_mostly_left_out: bool) -> str:
    """Say what became of one rate, given its two rows of a summary."""
    if p < SIGNIFICANT and is_loss:
        return WORSE
    if pd.notna(old["value"]) and (pd.isna(new["value"]) or is_mostly_left_out):
        return WITHHELD
    if pd.notna(old["value"]) and _new_damage(old, new):
        return WARNED
    return BETTER if p < SIGNIFICANT else ""


def _new_damage(old: pd.Series, new: pd.Series) -> set[str]:
    """Return the kinds of warning about the translations that only the new row of a summary has."""

    def kinds(warning: str) -> set[str]:
        texts = (re.sub(r"\d[\d.,]*|, from line .*", "", each) for each in warning.split("; "))
        return {each for each in texts if each and not _OF_MEASURING.search(each)}

    return kinds(new["warning"]) - kinds(old["warning"])


def _evidence(result: Evaluation) -> tuple[dict[str, Any], dict[str, str]]:
    return result.signature["systems"][0].get("quality", {}), rules.translations_of(result.items)
