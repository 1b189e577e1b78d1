"""What report.html shows: the rates, the paper's beside them, and each failure with its evidence."""

import itertools
import math
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from paradox.io.pages import render
from paradox.names import COLOURS, EDITS_OF, GREYS, OWN, QUALITY, TESTS, label
from paradox.results import noise, published
from paradox.scoring import rules
from paradox.scoring.edits import CARRIED, STEADY
from paradox.scoring.pairs import KINDS
from paradox.text.sentences import unescape

MOST_FAILURES = 20_000  # a larger page is slow to open, and items.tsv has them all
_FILTERS = ["system", "test", "condition", "data", "template", "word", "difference"]
_SHOWN = [*_FILTERS, "evidence", "source", "variant", "translation", "variant_translation", "by_keyword"]
_OF_THE_PAPER = ["data", "template", "word"]
Rates = dict[str, list[dict[str, Any]]]  # by test

SYSTEMS_PER_TABLE, MOST_COMPARED = 2, 6  # in LaTeX, where only so many pairs of systems get a table
_SPECIAL = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "→": r"$\to$", "′": "$'$",
} | {character: "\\" + character for character in "&%$#_{}"}  # fmt: skip
_TABLE = r"""\begin{table}[htbp]
\centering\footnotesize\setlength{\tabcolsep}{3pt}
\begin{tabular}{@{}lp{2.3cm}l%s@{}}
\toprule
%s
\midrule
%s
\bottomrule
\end{tabular}
\caption{%s}
\end{table}"""
_WARNED = r" $^\dagger$This rate has a warning."


def report(
    summary: pd.DataFrame,
    items: pd.DataFrame,
    comparison: pd.DataFrame,
    signature: dict[str, Any],
    beside: pd.DataFrame,
    groups: Sequence[pd.DataFrame],
    alerts: Sequence[str],
) -> str:
    """Return the text of report.html. Of very many failures it holds a sample.

    `beside` has any rates by the paper's rules, `groups` the two tables of `pool`, and `alerts` stand first.
    """
    failed, names = rules.failed(items), summary["system"].unique()
    is_edit = summary["test"].isin(EDITS_OF)
    has_edits, is_own_text = bool(is_edit.any()), bool(is_edit.all())
    failed &= ~_moved_by_a_loss(items)
    failures = _failures(items, failed, has_edits)
    papers = pd.concat(published.rates(name) for name in TESTS)
    papers["size"] = papers["size"].map(published.size_labels()) + " pairs"
    if "rule" in items:
        own_rules = items[items["rule"] != ""].groupby("condition")["rule"].unique().map(", ".join)
        summary = summary.assign(rule=summary["condition"].map(own_rules).where(summary["test"] == OWN, ""))
    titles = {name: (rules.TESTS[name].title, rules.TESTS[name].measure) for name in summary["test"].unique()}
    is_by_paper = signature["rules"] == "paper"
    pooled, contrasts = [table.to_dict("records") for table in groups] or ([], [])
    chrf = {each["name"]: each["quality"]["chrf"] for each in signature["systems"] if "quality" in each}
    labelled = [*summary.query("data != 'own'")["condition"], *summary["data"]]
    return render(
        "report",
        tests=_by_test(summary, papers if is_by_paper else papers.head(0)),
        beside=_by_test(beside, papers),
        titles=titles,
        alerts=alerts,
        colours=dict(zip(names, itertools.cycle(COLOURS))),
        greys=list(zip(papers["size"].unique(), GREYS, strict=True)),
        warned=summary[summary["warning"] != ""].groupby("system", sort=False).size().to_dict(),
        comparison=comparison.to_dict("records"),
        pooled=pooled,
        contrasts=contrasts,
        chrf=chrf,
        chrf_axis=_axis(chrf.values()) if chrf else None,
        latex=latex(summary, comparison, titles, signature),
        counted=_counted(items[failed]) if has_edits else None,
        is_own_text=is_own_text,
        lines=items.loc[items["data"] != QUALITY, "line"].nunique(),
        noise={each["name"]: noise.describe(each.get("noise_floor")) for each in signature["systems"]},
        signature=signature,
        all_failures=int(failed.sum()),
        by_swing="swing" in failures,
        failures={
            "columns": _SHOWN,
            "rows": failures[_SHOWN].to_numpy().tolist(),
            "filters": [each for each in _FILTERS if not (is_own_text and each in _OF_THE_PAPER)],
            "labels": {name: label(name) for name in labelled},
        },
    )


def _moved_by_a_loss(items: pd.DataFrame) -> np.ndarray:
    """Whether each item is the `steady` of an edit that was not carried. The report lists just the loss."""
    is_steady = (items["test"] == STEADY.name).to_numpy()
    if not is_steady.any():
        return is_steady
    edits = pd.MultiIndex.from_frame(items[["system", "condition", "data", "line"]])
    is_lost = (items["test"] == CARRIED.name) & items["verdict"].eq(0).fillna(False)
    return is_steady & edits.isin(edits[is_lost.to_numpy(bool)])


def _failures(items: pd.DataFrame, failed: pd.Series, has_edits: bool) -> pd.DataFrame:
    """Return the failing items with their `evidence`, the most telling first."""
    shown = items[["system", "condition", "data"]].reset_index(drop=True)[failed.to_numpy()]
    if len(shown) > MOST_FAILURES:
        shuffled = shown.sample(frac=1, random_state=1).groupby(list(shown))
        shown = shuffled.head(max(1, MOST_FAILURES // shuffled.ngroups)).sort_index()
    failures = items.iloc[shown.index]
    failures = failures.assign(evidence=failures["reason"], by_keyword=failures["variant"] == "")
    if has_edits:  # what was lost comes before what merely moved
        order = {kind: place for place, kind in enumerate(KINDS)}
        failures = failures.sort_values("difference", key=lambda kinds: kinds.map(order), kind="stable")
        failures = failures.sort_values("test", key=lambda tests: tests != CARRIED.name, kind="stable")
    for column in ("translation", "variant_translation"):
        failures[column] = failures[column].map(unescape)
    return _by_swing(failures) if "margin" in failures else failures


def _counted(failures: pd.DataFrame) -> dict[tuple[str, ...], int]:
    """Count each system's losses by edit, and its other failures by their difference."""
    kind = failures["condition"].where(failures["test"] == CARRIED.name, failures["difference"])
    return failures.groupby(["system", "test", kind]).size().to_dict()


def _by_swing(failures: pd.DataFrame) -> pd.DataFrame:
    """Put the largest change of mind first, and add the margins to the evidence."""
    failures = failures.assign(swing=failures["margin"] + failures["variant_margin"])
    evidence = []
    for item in failures.itertuples():
        margins = f"{item.margin:.2f} and {item.variant_margin:.2f}"
        numbers = f"Margins {margins} nats, a swing of {item.swing:.2f}."
        evidence.append(f"{numbers} {item.evidence}" if pd.notna(item.swing) else item.evidence)
    return failures.assign(evidence=evidence).sort_values("swing", ascending=False, kind="stable")


def _by_test(summary: pd.DataFrame, papers: pd.DataFrame) -> Rates:
    """Return each test's rates, each with a row for every system and any numbers of the paper's."""
    by_rate = dict(list(papers.groupby(["test", "condition", "data"])))
    tests: Rates = {}
    for (test, condition, data), rows in summary.groupby(["test", "condition", "data"], sort=False):
        theirs = by_rate.get((test, condition, data), papers.head(0))
        rate = {"test": test, "condition": condition, "data": data, "ours": rows.to_dict("records")}
        rate["lowest"] = rules.TESTS[test].limits(condition)[0]
        rate["rule"] = rows["rule"].iloc[0] if "rule" in rows else ""
        rate["paper"] = list(zip(theirs["size"], theirs["value"], GREYS, strict=False))
        tests.setdefault(test, []).append(rate)
    return tests


def _axis(scores: Collection[float]) -> tuple[int, int]:
    """Return round ends for an axis of chrF, with some room beside the `scores`."""
    return max(10 * math.floor((min(scores) - 2) / 10), 0), min(10 * math.ceil((max(scores) + 2) / 10), 100)


def latex(
    summary: pd.DataFrame,
    comparison: pd.DataFrame,
    titles: Mapping[str, tuple[str, str]],
    signature: dict[str, Any],
) -> str:
    """Return booktabs tables: one of the rates, and one of the differences for each pair of systems."""
    signed = ", ".join(f"{key} {signature[key]}" for key in ("language", "suite", "size", "seed", "rules"))
    about = "".join(_escaped(f"{title}, {measure}.") + " " for title, measure in titles.values())
    about += rf"With 95\% intervals (Paradox {_escaped(signature['version'])}: {_escaped(signed)})."
    names, tables = list(summary["system"].unique()), [r"% \usepackage{booktabs}"]
    for start in range(0, len(names), SYSTEMS_PER_TABLE):
        own = names[start : start + SYSTEMS_PER_TABLE]
        rates = summary[summary["system"].isin(own)]
        cells: dict[tuple[str, ...], dict[str, str]] = {}
        for row in rates.itertuples():
            cells.setdefault(_rate(row), {})[row.system] = _estimate(row.value, row)
        rows = [[*rate, *(each.get(name, "--") for name in own)] for rate, each in cells.items()]
        tables.append(_table(own, rows, about + (_WARNED if rates["warning"].any() else "")))
    for (a, b), pair in list(comparison.groupby(["system_a", "system_b"], sort=False))[:MOST_COMPARED]:
        rows = [
            [*_rate(row), _estimate(row.difference, row), _p(row.p_corrected)] for row in pair.itertuples()
        ]
        caption = rf"{_escaped(a)} minus {_escaped(b)}, paired by item, with 95\% intervals. "
        caption += f"The p-values are corrected for {comparison['p'].count()} comparisons by Holm's method."
        tables.append(_table(["Difference", "p"], rows, caption + (_WARNED if pair["warning"].any() else "")))
    return "\n\n".join(tables)


def _table(headings: Sequence[str], rows: list[list[str]], caption: str) -> str:
    wrapped = [rf"\parbox[b]{{2.5cm}}{{\centering {_escaped(each)}}}" for each in headings]
    head, *body = (" & ".join(row) + r" \\" for row in [["Test", "Condition", "Data", *wrapped], *rows])
    return _TABLE % ("c" * len(headings), head, "\n".join(body), caption)


def _rate(row: Any) -> tuple[str, ...]:
    condition = row.condition if row.data == "own" else label(row.condition)  # the user's names stay
    return _escaped(row.test), _escaped(condition), _escaped(label(row.data))


def _estimate(value: float, row: Any) -> str:
    if pd.isna(value):
        return r"--$^\dagger$" if row.warning else "--"
    text = f"{value:.2f}" + (f" [{row.low:.2f}, {row.high:.2f}]" if pd.notna(row.low) else "")
    return text.replace("-", "$-$") + (r"$^\dagger$" if row.warning else "")


def _p(p: float) -> str:
    if pd.isna(p):
        return "--"
    return "$<$0.001" if p < 0.001 else f"{p:.3f}"


def _escaped(text: str) -> str:
    """Make text safe, and let a long name or path break."""
    words = []
    for word in text.split():
        parts = re.findall(".{1,8}[-/:_]|.{1,9}", word) if len(word) > 16 else [word]
        safe = ("".join(_SPECIAL.get(character, character) for character in part) for part in parts)
        words.append(r"\allowbreak{}".join(safe))
    return " ".join(words)
