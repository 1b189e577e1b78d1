"""Rates and their paired differences as LaTeX tables, each narrow enough for a plain article."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from paradox.names import label

SYSTEMS_A_TABLE, MOST_COMPARED = 2, 6  # and the pairs of systems that get a table
_SPECIAL = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "→": r"$\to$", "′": "$'$",
}  # fmt: skip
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


def latex(
    summary: pd.DataFrame,
    comparison: pd.DataFrame,
    titles: Mapping[str, tuple[str, str]],
    signature: dict[str, Any],
) -> str:
    """Return booktabs tables: of the rates, with a column a system, and of each two systems' differences."""
    signed = ", ".join(f"{key} {signature[key]}" for key in ("language", "suite", "size", "seed", "rules"))
    about = "".join(_escaped(f"{title}, {measure}.") + " " for title, measure in titles.values())
    about += rf"With 95\% intervals (Paradox {_escaped(signature['version'])}: {_escaped(signed)})."
    names, tables = list(summary["system"].unique()), [r"% \usepackage{booktabs}"]
    for start in range(0, len(names), SYSTEMS_A_TABLE):
        own = names[start : start + SYSTEMS_A_TABLE]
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
        caption = rf"{_escaped(a)} less {_escaped(b)}, paired by item, with 95\% intervals. "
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
        safe = (
            re.sub(r"[&%$#_{}\\~^<>|→′]", lambda m: _SPECIAL.get(m[0], "\\" + m[0]), each) for each in parts
        )
        words.append(r"\allowbreak{}".join(safe))
    return " ".join(words)
