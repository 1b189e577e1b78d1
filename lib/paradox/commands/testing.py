"""The commands that test systems."""

import argparse
import time
from pathlib import Path
from typing import TYPE_CHECKING

from paradox.commands import shared
from paradox.errors import WHOLE, GateFailed, InputError

if TYPE_CHECKING:
    from paradox.results.result import Evaluation

MOST_ROWS = 100  # of comparison.tsv


def run_options(parser: shared.Parser) -> None:
    shared.add_systems(parser, required=True)
    shared.add_suite(parser)
    shared.add_rules(parser)
    shared.add_decoding(parser)
    shared.add_out(parser)
    parser.text("--name", "NAME", "what each system is called in the results", action="append")
    parser.switch("--quality", "add chrF and carried, on a sample of FLORES")
    parser.switch("--explain", "add each failing pair's margins")
    parser.text("--cache-key", "KEY", "cache a command or endpoint under this version name")
    parser.switch("--no-cache", "neither read nor keep translations")
    parser.number("--noise", "sentences to translate twice", 100, WHOLE)


def run(options: argparse.Namespace) -> None:
    """Test translation systems."""
    from paradox import evaluation
    from paradox.io import outputs
    from paradox.results.result import claim, combine
    from paradox.systems import runs

    suite = shared.load_suite(options)
    decoding = shared.decoding(options) | {"source_language": suite.source_language}
    chosen = runs.choose(options.system, options.runs, suite.language.code, options.name or (), **decoding)
    claim(options.out)
    settings = shared.picked(options, "cache_key", "noise", "quality", "explain")
    done, save_at = [], 0.0
    with outputs.holding(options.out):
        try:
            for system in chosen:
                done.append(
                    evaluation.run(system, suite, options.rules, cache=not options.no_cache, **settings)
                )
                # So that a kill loses little. All is written anew, which may take a tenth of the time.
                if len(done) < len(chosen) and (start := time.monotonic()) > save_at:
                    combine(done).write_tables(options.out)
                    save_at = start + 10 * (time.monotonic() - start)
        finally:
            if done:
                (result := combine(done)).write(options.out)
    _show(result, options.out, options.strict)


def export_options(parser: shared.Parser) -> None:
    shared.add_suite(parser)
    shared.add_out(parser)


def export(options: argparse.Namespace) -> None:
    """Write a suite, to translate elsewhere."""
    shared.load_suite(options).write(options.out)
    print(options.out / "source.txt")


def score_options(parser: shared.Parser) -> None:
    parser.path("folder", "DIR", "a folder that `paradox export` wrote")
    parser.path("files", "FILE", "translates DIR/source.txt", nargs="+")
    parser.text("--name", "NAME", "the system behind each FILE (the file's name)", action="append")
    shared.add_rules(parser)
    shared.add_out(parser)
    shared.add_encoding(parser)


def score(options: argparse.Namespace) -> None:
    """Score translations of an exported suite."""
    from paradox import evaluation
    from paradox.results.result import claim

    claim(options.out)
    result = evaluation.score(options.folder, options.files, options.name or [], options.rules)
    result.write(options.out)
    _show(result, options.out, options.strict)


def compare_options(parser: shared.Parser) -> None:
    for name in ("old", "new"):
        parser.path(name, name.upper(), "a folder from `run` or `score`")
    parser.switch("--fail-if-worse", "end with status 3 if NEW is worse")
    shared.add_out(parser)


def compare(options: argparse.Namespace) -> None:
    """Compare two results on one suite, item by item."""
    from paradox.io.tables import as_text
    from paradox.results.gate import compare_folders

    gate = compare_folders(options.old, options.new, options.out)
    columns = ["system_b", "test", "condition", "data", "value_a", "value_b", "p_corrected", "change"]
    shown = gate.table[columns].rename(columns={"system_b": "system", "value_a": "old", "value_b": "new"})
    print(as_text(shown), end="\n\n")
    if warned := int((gate.table["warning"] != "").sum()):
        print(f"{warned} of these rates have a warning, which comparison.tsv gives.")
    print(*gate.notes, f"Wrote comparison.tsv in {options.out}. Open {options.out / 'report.html'}", sep="\n")
    if gate.failures:
        outcome = "\n  ".join(["The new result is worse.", *gate.failures])
    elif gate.unknowns:
        outcome = "\n  ".join(["It cannot be told whether the new result is worse.", *gate.unknowns])
    else:
        outcome = "The new result is not measurably worse."
    if options.fail_if_worse and gate.failures:
        raise GateFailed(outcome)
    if options.fail_if_worse and gate.unknowns:
        raise InputError(outcome)
    print(outcome)


def _show(result: "Evaluation", out: Path, strict: bool) -> None:
    """Print the rates, the comparisons and the warnings."""
    from paradox.io.tables import as_text
    from paradox.results.noise import describe

    summary = result.summary
    marks = {warning: f"[{n}]" for n, warning in enumerate(filter(None, summary["warning"].unique()), 1)}
    shown = summary.assign(warning=[marks.get(warning, "") for warning in summary["warning"]])
    print(as_text(shown), end="\n\n")
    if len(result.comparison):
        columns = [*result.comparison.columns[:5], "difference", "low", "high", "p_corrected"]
        print("Paired differences, A minus B:")
        print(as_text(result.comparison[columns].head(MOST_ROWS)), end="\n\n")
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
