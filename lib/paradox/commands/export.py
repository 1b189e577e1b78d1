"""Write a suite, to translate elsewhere."""

import argparse

from paradox.commands import shared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_suite(parser)
    shared.add_out(parser)


def act(options: argparse.Namespace) -> None:
    shared.load_suite(options).write(options.out)
    print(options.out / "source.txt")
