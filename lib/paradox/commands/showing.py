"""What `run` and `score` print."""

from pathlib import Path
from typing import TYPE_CHECKING

from paradox.errors import GateFailed

if TYPE_CHECKING:
    from paradox.evaluation import Evaluation

MOST_ROWS = 100  # of comparison.tsv


def show(result: "Evaluation", out: Path, strict: bool) -> None:
    from paradox.evaluation.noise import describe
    from paradox.text.tables import as_text

    summary = result.summary
    marks = {warning: f"[{n}]" for n, warning in enumerate(filter(None, summary["warning"].unique()), 1)}
    shown = summary.assign(warning=[marks.get(warning, "") for warning in summary["warning"]])
    print(as_text(shown), end="\n\n")
    if len(result.comparison):
        columns = [
            "system_a",
            "system_b",
            "test",
            "condition",
            "data",
            "difference",
            "low",
            "high",
            "p_corrected",
        ]
        print(
            "Paired differences, A less B:", as_text(result.comparison[columns].head(MOST_ROWS)), "", sep="\n"
        )
    for warning, mark in marks.items():
        print(f"Warning {mark}: {warning}.")
    for system in result.signature["systems"]:
        if "noise_floor" in system:
            floor = describe(system["noise_floor"])
            print(f"Noise floor of {system['name']}: {floor} when translated again.")
        if "quality" in system:
            print(f"Quality of {system['name']}: chrF {system['quality']['chrf']:.1f}.")
    if "language_note" in result.signature:
        print(result.signature["language_note"])
    print(f"Wrote the tables in {out}. Open {out / 'report.html'}")
    if strict and marks:
        raise GateFailed(f"{(summary['warning'] != '').sum()} of {len(summary)} rates have a warning.")
