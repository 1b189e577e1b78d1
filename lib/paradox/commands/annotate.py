"""Label inconsistent pairs by their cause."""

import argparse
from pathlib import Path

from paradox.commands import shared
from paradox.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", required=True, metavar="STEP")
    sample = steps.add_parser("sample", help="draw pairs, and write a page and sheets to label")
    sample.add_argument("run", type=Path, metavar="RUN", help="a folder that `paradox run` or `score` wrote")
    for test in ("systematicity", "substitutivity"):
        sample.add_argument(
            f"--{test}", type=shared.whole, default=900, metavar="N", help="pairs of this test (900)"
        )
    sample.add_argument(
        "--own", type=shared.whole, default=900, metavar="N", help="of your own text or pairs (900)"
    )
    sample.add_argument("--seed", type=shared.whole, default=1, metavar="K", help="chooses the pairs (1)")
    shared.add_out(sample)
    collect = steps.add_parser("collect", help="add labellers' files, and report shares and agreement")
    collect.add_argument("folder", type=Path, metavar="DIR", help="a folder that `annotate sample` wrote")
    collect.add_argument("labels", type=Path, nargs="*", metavar="LABELS", help="a CSV, TSV or xlsx file")
    collect.add_argument(
        "--name", action="append", help="who labelled each file (its labeller column, or its name)"
    )
    collect.add_argument(
        "--replace", action="store_true", help="let a labeller's newer labels replace theirs"
    )
    collect.add_argument("--remove", action="append", default=[], metavar="NAME", help="drop a labeller")
    collect.add_argument(
        "--rename", action="append", nargs=2, default=[], metavar=("OLD", "NEW"), help="rename one"
    )
    shared.add_encoding(collect)


def act(options: argparse.Namespace) -> None:
    if options.step == "sample":
        _sample(options)
    else:
        _collect(options)


def _sample(options: argparse.Namespace) -> None:
    from paradox.annotation import folder, sampling

    counts = {test: getattr(options, test, options.own) for test in sampling.TESTS}
    print(folder.create(options.out, options.run, counts, options.seed))


def _collect(options: argparse.Namespace) -> None:
    from paradox.annotation import analysis, folder

    if options.name and len(options.name) != len(options.labels):
        raise InputError(
            f"Got {len(options.name)} names for {len(options.labels)} files. Give one a file, or none."
        )
    changes = {"replace": options.replace, "remove": options.remove, "rename": options.rename}
    done = folder.collect(options.folder, options.labels, options.name or [], **changes)
    print(analysis.report(done.pairs, done.labels))
