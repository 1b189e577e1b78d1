"""Compare two results on one suite, item by item."""

import argparse
from pathlib import Path

from paradox.commands import shared
from paradox.errors import GateFailed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name in ("old", "new"):
        parser.add_argument(
            name, type=Path, metavar=name.upper(), help="a folder that `run` or `score` wrote"
        )
    shared.add_out(parser)
    parser.add_argument(
        "--fail-if-worse", action="store_true", help="end with status 3 if a rate is worse, or newly withheld"
    )


def act(options: argparse.Namespace) -> None:
    from paradox.evaluation import gate
    from paradox.text.tables import as_text

    table = gate.compare_folders(options.old, options.new, options.out)
    columns = ["system_b", "condition", "data", "value_a", "value_b", "p_corrected", "change"]
    shown = table[columns].rename(columns={"system_b": "system", "value_a": "old", "value_b": "new"})
    print(as_text(shown), end="\n\n")
    if warned := int((table["warning"] != "").sum()):
        print(f"{warned} of these rates have a warning, which comparison.tsv gives.")
    print(f"Wrote comparison.tsv in {options.out}. Open {options.out / 'report.html'}")
    if options.fail_if_worse and (failed := table["change"].isin(gate.FAILING).sum()):
        raise GateFailed(f"{failed} of {len(table)} rates are worse, or newly withheld.")
