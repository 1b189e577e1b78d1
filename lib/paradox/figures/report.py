"""report.html, and its LaTeX table."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from paradox.figures.labels import COLOURS, GREYS, label
from paradox.figures.pages import render

_SHOWN = "system test condition data template word source variant translation variant_translation evidence"
_LATEX = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "→": r"$\to$", "′": "$'$",
}  # fmt: skip


def page(
    summary: pd.DataFrame,
    published: pd.DataFrame,
    comparison: pd.DataFrame,
    failures: pd.DataFrame,
    all_failures: int,
    noise: Mapping[str, str],
    signature: dict[str, Any],
) -> str:
    """`published` has `test condition data size value`, and `failures` are items with their `evidence`."""
    names = list(summary["system"].unique())
    papers = dict(list(published.groupby(["condition", "data"])))
    tests: dict[str, list[dict[str, Any]]] = {}
    for (test, condition, data), rows in summary.groupby(["test", "condition", "data"], sort=False):
        theirs = papers.get((condition, data), published.head(0))
        tests.setdefault(test, []).append(
            {
                "condition": condition,
                "data": data,
                "ours": rows.to_dict("records"),
                "paper": list(zip(theirs["size"], theirs["value"], GREYS, strict=False)),
            }
        )
    return render(
        "report",
        tests=tests,
        colours={name: COLOURS[index % len(COLOURS)] for index, name in enumerate(names)},
        greys=list(zip(published["size"].unique(), GREYS, strict=True)),
        warned=summary[summary["warning"] != ""].groupby("system", sort=False).size().to_dict(),
        comparison=comparison.to_dict("records"),
        latex=latex(summary, signature),
        noise=noise,
        signature=signature,
        all_failures=all_failures,
        failures={
            "columns": _SHOWN.split(),
            "rows": failures[_SHOWN.split()].to_numpy().tolist(),
            "labels": {name: label(name) for name in {*summary["condition"], *summary["data"]}},
        },
    )


def latex(summary: pd.DataFrame, signature: dict[str, Any]) -> str:
    """A booktabs table with a column a system."""
    names = list(summary["system"].unique())
    lines = [" & ".join(["Test", "Condition", "Data", *map(_escaped, names)]) + r" \\", r"\midrule"]
    for key, rows in summary.groupby(["test", "condition", "data"], sort=False):
        cells = {
            row.system: ("--" if pd.isna(row.value) else f"{row.value:.2f}")
            + (f" [{row.low:.2f}, {row.high:.2f}]" if pd.notna(row.low) else "")
            + (r"$^\dagger$" if row.warning else "")
            for row in rows.itertuples()
        }
        lines.append(
            " & ".join([*(_escaped(label(k)) for k in key), *(cells.get(n, "--") for n in names)]) + r" \\"
        )
    signed = ", ".join(f"{key} {signature[key]}" for key in ("language", "suite", "size", "seed", "rules"))
    caption = r"Consistency, and for idioms the literal rate, with 95\% intervals "
    caption += f"(Paradox {_escaped(signature['version'])}: {_escaped(signed)})."
    caption += r" $^\dagger$This rate has a warning." if summary["warning"].any() else ""
    head = [r"% \usepackage{booktabs}", r"\begin{table}", r"\centering\small"]
    head += [rf"\begin{{tabular}}{{lll{'c' * len(names)}}}", r"\toprule"]
    return "\n".join(
        [*head, *lines, r"\bottomrule", r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table}"]
    )


def _escaped(text: str) -> str:
    return re.sub(r"[&%$#_{}\\~^<>|→′]", lambda m: _LATEX.get(m[0], "\\" + m[0]), " ".join(text.split()))
