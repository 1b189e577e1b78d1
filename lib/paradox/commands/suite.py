"""Build semi-natural and natural test items from your own text."""

import argparse
import shlex
from pathlib import Path

from paradox.commands import shared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_language(parser)
    shared.add_out(parser)
    parser.add_argument(
        "--corpus", type=Path, required=True, metavar="FILE", help="English sentences, or bracketed trees"
    )
    parser.add_argument(
        "--references", type=Path, metavar="FILE", help="their translations, to filter the idioms"
    )
    parser.add_argument("--idioms", type=Path, metavar="FILE", help="a table of your own: idiom keywords")
    parser.add_argument(
        "--fragments",
        dest="choice",
        default="paper",
        metavar="paper|diverse|FILE",
        help="for the frames (paper)",
    )
    for flag, name, default, text in (
        ("--sample", "sample", 100_000, "most sentences to parse"),
        ("--size", "size", 50, "most items a cell"),
        ("--min-nodes", "smallest", 15, "fewest non-terminals of a ranked fragment"),
        ("--min-count", "frequent", 200, "fewest uses of an idiom, with --references"),
    ):
        parser.add_argument(
            flag, dest=name, type=shared.positive, default=default, metavar="N", help=f"{text} ({default})"
        )
    parser.add_argument("--seed", type=shared.whole, default=1, metavar="K", help="chooses the sentences (1)")


def act(options: argparse.Namespace) -> None:
    from paradox import languages
    from paradox.suites.corpus.build import build

    names = ("references", "idioms", "choice", "sample", "size", "seed", "smallest", "frequent")
    settings = {name: getattr(options, name) for name in names}
    items = build(options.corpus, options.out, languages.with_lists(options.language), **settings).suite.items
    print(items.groupby(["test", "data"], sort=False).size().reset_index(name="items").to_string(index=False))
    print(f"Wrote the suite. Test a system on it with `paradox run --suite {shlex.quote(str(options.out))}`.")
