"""Score translations of an exported suite."""

import argparse
from pathlib import Path

from paradox.commands import shared, showing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder that `paradox export` wrote")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="translates DIR/source.txt")
    shared.add_rules(parser)
    shared.add_out(parser)
    parser.add_argument("--name", action="append", help="the system behind each FILE (the file's name)")
    shared.add_encoding(parser)


def act(options: argparse.Namespace) -> None:
    from paradox import evaluation
    from paradox.evaluation.result import claim

    claim(options.out)
    result = evaluation.score(options.folder, options.files, options.name or [], options.rules)
    result.write(options.out)
    showing.show(result, options.out, options.strict)
