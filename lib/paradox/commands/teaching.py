"""The commands for readers and classes."""

import argparse
import sys
from pathlib import Path

from paradox.commands import shared
from paradox.errors import WHOLE, InputError, one_of, require_extra

BOOK_PACKAGES = ("papermill", "jupyter_book", "scrapbook", "seaborn", "latex2mathml", "otter", "pypdf")


def book_options(parser: shared.Parser) -> None:
    shared.add_language(parser)
    shared.add_systems(parser, required=False)
    parser.choice("--profile", one_of("quick", "full", "paper"), "quick")
    parser.path("--out", "DIR", "the folder that gets html/", default=Path("_build"))
    parser.path("--chapter", "FILE", "add a notebook of your own", action="append", default=[])
    parser.switch("--pdf", "also write the chapters as html/paradox.pdf")
    parser.text("--repository", "URL", "on GitHub, for Colab buttons", "")


def book(options: argparse.Namespace) -> None:
    """Run the chapters and build the book."""
    require_extra("The book", "book", *BOOK_PACKAGES)
    # Jupyter's jsonschema would spend over a second on this parser of web addresses, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from paradox.site.build import build

    given = (options.out, options.profile, options.system or [], options.runs)
    extras = {"own_chapters": options.chapter, "pdf": options.pdf, "repository": options.repository}
    print(build(*given, language=options.language, **extras))


handout_options = shared.add_out


def handout(options: argparse.Namespace) -> None:
    """Write the chapters for students, without the solutions."""
    require_extra("The book", "book", *BOOK_PACKAGES)
    from paradox.site.handout import write

    print(*write(options.out), sep="\n")


def grade_options(parser: shared.Parser) -> None:
    parser.path("folder", "DIR", "has a notebook or a folder per student")
    parser.number("--timeout", "seconds per cell", 300)
    shared.add_out(parser)


def grade(options: argparse.Namespace) -> None:
    """Run the code in students' notebooks, and write a table of the exercises that each solved."""
    require_extra("The book", "book", *BOOK_PACKAGES)
    from paradox.site.handout import write_grades

    print(write_grades(options.folder, options.out, options.timeout))


def annotate_options(parser: shared.Parser) -> None:
    steps = parser.add_subparsers(dest="step", required=True, metavar="STEP")
    sample = steps.add_parser("sample", help="draw pairs, and write a page and sheets to label")
    sample.path("run", "RUN", "a folder that `paradox run` or `score` wrote")
    for test in ("systematicity", "substitutivity"):
        sample.number(f"--{test}", "pairs of this test", 900, WHOLE)
    sample.number("--own", "pairs of your own text or table", 900, WHOLE)
    sample.number("--seed", "chooses the pairs", 1, WHOLE)
    shared.add_out(sample)
    collect = steps.add_parser("collect", help="add labellers' files, and report shares and agreement")
    collect.path("folder", "DIR", "a folder that `annotate sample` wrote")
    collect.path("labels", "LABELS", "a CSV, TSV or xlsx file", nargs="*", default=[])
    collect.text("--name", "NAME", "who labelled each file (its column labeller)", action="append")
    collect.switch("--replace", "take a file as its labeller's latest")
    collect.text("--remove", "NAME", "drop a labeller", [], action="append")
    collect.text("--rename", "NAME", "a labeller's old name and their new one", [], action="append", nargs=2)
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
    done = folder.collect(
        options.folder, files, names, **shared.picked(options, "replace", "remove", "rename")
    )
    print(analysis.report(done.pairs, done.labels, done.glosses), flush=True)
    if done.refusals:
        raise InputError("\n".join(["These files were not taken, and any others were:", *done.refusals]))
