"""The commands for readers and classes."""

import argparse
from pathlib import Path

from paradox.commands import shared
from paradox.errors import InputError, require_extra

BOOK_PACKAGES = ("papermill", "jupyter_book", "scrapbook", "seaborn", "latex2mathml", "otter", "pypdf")


def book_options(parser: argparse.ArgumentParser) -> None:
    shared.add_language(parser)
    parser.add_argument("--profile", choices=["quick", "full", "paper"], default="quick", help="(quick)")
    shared.add_systems(parser, required=False)
    parser.add_argument("--out", type=Path, default=Path("_build"), metavar="DIR", help="gets html/ (_build)")
    parser.add_argument(
        "--chapter", type=Path, action="append", default=[], metavar="FILE", help="add a notebook of your own"
    )
    parser.add_argument("--pdf", action="store_true", help="also write the chapters as html/paradox.pdf")
    parser.add_argument("--repository", default="", metavar="URL", help="on GitHub, for Colab buttons")


def book(options: argparse.Namespace) -> None:
    """Run the chapters and build the book."""
    require_extra("The book", "book", *BOOK_PACKAGES)
    from paradox.site.build import build

    given = (options.out, options.profile, options.system or [], options.runs)
    extras = {"own_chapters": options.chapter, "pdf": options.pdf, "repository": options.repository}
    print(build(*given, language=options.language, **extras))


def handout_options(parser: argparse.ArgumentParser) -> None:
    shared.add_out(parser)


def handout(options: argparse.Namespace) -> None:
    """Write the chapters for students, without the solutions."""
    require_extra("The book", "book", *BOOK_PACKAGES)
    from paradox.site.handout import write

    print(*write(options.out), sep="\n")


def grade_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="has a notebook or a folder per student")
    parser.add_argument("--timeout", type=shared.positive, default=300, help="seconds per cell (300)")
    shared.add_out(parser)


def grade(options: argparse.Namespace) -> None:
    """Run the code in students' notebooks, and write a table of the exercises that each solved."""
    require_extra("The book", "book", *BOOK_PACKAGES)
    from paradox.site.handout import write_grades

    print(write_grades(options.folder, options.out, options.timeout))


def annotate_options(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", required=True, metavar="STEP")
    sample = steps.add_parser("sample", help="draw pairs, and write a page and sheets to label")
    sample.add_argument("run", type=Path, metavar="RUN", help="a folder that `paradox run` or `score` wrote")
    for test in ("systematicity", "substitutivity", "own"):
        about = "pairs of your own text or table" if test == "own" else "pairs of this test"
        sample.add_argument(f"--{test}", type=shared.whole, default=900, metavar="N", help=f"{about} (900)")
    sample.add_argument("--seed", type=shared.whole, default=1, metavar="K", help="chooses the pairs (1)")
    shared.add_out(sample)
    collect = steps.add_parser("collect", help="add labellers' files, and report shares and agreement")
    collect.add_argument("folder", type=Path, metavar="DIR", help="a folder that `annotate sample` wrote")
    collect.add_argument("labels", type=Path, nargs="*", metavar="LABELS", help="a CSV, TSV or xlsx file")
    collect.add_argument("--name", action="append", help="who labelled each file (its column labeller)")
    collect.add_argument("--replace", action="store_true", help="take a file as its labeller's latest")
    collect.add_argument("--remove", action="append", default=[], metavar="NAME", help="drop a labeller")
    collect.add_argument(
        "--rename", action="append", nargs=2, default=[], metavar=("OLD", "NEW"), help="rename one"
    )
    shared.add_encoding(collect)


def annotate(options: argparse.Namespace) -> None:
    """Label inconsistent pairs by their cause."""
    from paradox.annotation import analysis, folder

    if options.step == "sample":
        counts = {test: getattr(options, test, options.own) for test in folder.TESTS}
        print(folder.create(options.out, options.run, counts, options.seed))
        return
    names, files = options.name or [], options.labels
    if names and len(names) != len(files):
        raise InputError(f"Got {len(names)} names for {len(files)} files. Give one a file, or none.")
    if not all(map(str.strip, [*names, *(new for _, new in options.rename)])):
        raise InputError("A name is empty. Give one, or drop a labeller with --remove.")
    changes = {"replace": options.replace, "remove": options.remove, "rename": options.rename}
    done = folder.collect(options.folder, files, names, **changes)
    print(analysis.report(done.pairs, done.labels, done.glosses), flush=True)
    if done.refusals:
        raise InputError("\n".join(["These files were not taken, and any others were:", *done.refusals]))
