"""Run the chapters and build the book."""

import argparse
from pathlib import Path

from paradox.commands import decoding, shared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_language(parser)
    parser.add_argument("--profile", choices=["quick", "full", "paper"], default="quick", help="(quick)")
    decoding.add_systems(parser, required=False)
    parser.add_argument("--out", type=Path, default=Path("_build"), metavar="DIR", help="gets html/ (_build)")


def act(options: argparse.Namespace) -> None:
    from paradox.book.site.build import build

    print(build(options.out, options.profile, options.system or [], options.runs, language=options.language))
