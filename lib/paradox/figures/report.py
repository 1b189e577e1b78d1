"""report.html."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd

from paradox.figures.labels import COLOURS, GREYS, label
from paradox.figures.latex import latex
from paradox.figures.pages import render

_SHOWN = "system test condition data template word difference evidence"
_SHOWN += " source variant translation variant_translation"


def page(
    summary: pd.DataFrame,
    titles: Mapping[str, tuple[str, str]],
    by_papers_rules: pd.DataFrame,
    published: pd.DataFrame,
    comparison: pd.DataFrame,
    failures: pd.DataFrame,
    all_failures: int,
    noise: Mapping[str, str],
    signature: dict[str, Any],
    groups: Sequence[pd.DataFrame] = (),
    alerts: Sequence[str] = (),
    counted: Mapping[tuple[str, ...], int] | None = None,
) -> str:
    """Return the HTML. `published` has `test condition data size value`, and `failures` have `evidence`.

    `summary` also has the `lowest` that each rate can be, and `titles` a title and a measure for each test.
    `groups` are the pooled rates and their differences, where runs share a group. For the user's own text,
    the failures are `counted` by system, and by what was lost or else by their difference.
    """
    pooled, contrasts = [table.to_dict("records") for table in groups] or ([], [])
    by_keyword = failures.get("by_keyword", failures["test"] == "idioms")
    chrf = {each["name"]: each["quality"]["chrf"] for each in signature["systems"] if "quality" in each}
    names = list(summary["system"].unique())
    is_by_paper = signature["rules"] == "paper"
    return render(
        "report",
        tests=_by_test(summary, published if is_by_paper else published.head(0)),
        beside={} if is_by_paper else _by_test(by_papers_rules.assign(lowest=0), published),
        titles=titles,
        alerts=alerts,
        colours={name: COLOURS[index % len(COLOURS)] for index, name in enumerate(names)},
        greys=list(zip(published["size"].unique(), GREYS, strict=True)),
        warned=summary[summary["warning"] != ""].groupby("system", sort=False).size().to_dict(),
        comparison=comparison.to_dict("records"),
        pooled=pooled,
        contrasts=contrasts,
        chrf=chrf,
        chrf_axis=_axis(chrf.values()) if chrf else None,
        latex=latex(summary, comparison, titles, signature),
        counted=counted,
        noise=noise,
        signature=signature,
        all_failures=all_failures,
        by_swing="swing" in failures,
        failures={
            "columns": [*_SHOWN.split(), "by_keyword"],
            "rows": failures[_SHOWN.split()].assign(by_keyword=by_keyword).to_numpy().tolist(),
            "labels": {
                name: label(name) for name in [*summary.query("data != 'own'")["condition"], *summary["data"]]
            },
        },
    )


def _by_test(summary: pd.DataFrame, published: pd.DataFrame) -> dict[str, list[dict[str, Any]]]:
    """Return each test's rates, each with a row for every system and any numbers of the paper's."""
    papers = dict(list(published.groupby(["test", "condition", "data"])))
    tests: dict[str, list[dict[str, Any]]] = {}
    for (test, condition, data), rows in summary.groupby(["test", "condition", "data"], sort=False):
        theirs = papers.get((test, condition, data), published.head(0))
        rate = {"test": test, "condition": condition, "data": data, "ours": rows.to_dict("records")}
        rate["lowest"] = rows["lowest"].iloc[0]
        rate["rule"] = rows["rule"].iloc[0] if "rule" in rows else ""
        rate["paper"] = list(zip(theirs["size"], theirs["value"], GREYS, strict=False))
        tests.setdefault(test, []).append(rate)
    return tests


def _axis(scores: Collection[float]) -> tuple[int, int]:
    """Return round ends for an axis of chrF, with some room beside the `scores`."""
    return max(10 * math.floor((min(scores) - 2) / 10), 0), min(10 * math.ceil((max(scores) + 2) / 10), 100)
