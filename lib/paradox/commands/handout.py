"""Write the chapters for students, without the solutions."""

import argparse

from paradox.commands import shared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_out(parser)


def act(options: argparse.Namespace) -> None:
    from paradox.book.site.handout import write

    print(*write(options.out), sep="\n")
