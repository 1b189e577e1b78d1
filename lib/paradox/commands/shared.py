"""The kinds of option, and the options that several commands take."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from paradox.errors import DEVICES, POSITIVE, RULE_SETS, SIZES, WHOLE, Values, one_of
from paradox.names import EDITS, OWN, TESTS, USAGE

if TYPE_CHECKING:
    from paradox.suites import Suite

SYSTEM = "a shipped model such as desk-large, fairseq:PATH, ct2:DIR, hf:NAME, openai:MODEL or cmd:COMMAND"
SEVERAL: dict[str, Any] = {"action": "extend", "nargs": "+"}


class Parser(argparse.ArgumentParser):
    """Has a method for each kind of option. Any `more` arguments are those of `add_argument`."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")

    def text(self, name: str, metavar: str, about: str, default: object = None, **more: Any) -> None:
        """Add an option that takes a value. Its help ends with any default."""
        about += f" ({default})" if default else ""
        self.add_argument(name, metavar=metavar, help=about, default=default, **more)

    def path(self, name: str, metavar: str, about: str, **more: Any) -> None:
        self.text(name, metavar, about, type=Path, **more)

    def number(self, name: str, about: str, default: Any = None, of: Values = POSITIVE, **more: Any) -> None:
        self.text(name, "N", about, default, type=_reader(of), **more)

    def choice(self, name: str, of: Values, default: str | None = None, **more: Any) -> None:
        self.text(name, "NAME", of.expected, default, type=_reader(of), **more)

    def switch(self, name: str, about: str) -> None:
        self.add_argument(name, action="store_true", help=about)


def _reader(values: Values) -> Callable[[str], object]:
    """Return the function by which argparse reads one of these `values`."""

    def read(text: str) -> object:
        if not values.allows(value := int(text) if text.isdecimal() else text):
            raise argparse.ArgumentTypeError(f"expected {values.expected}, found {text!r}")
        return value

    return read


def add_out(parser: Parser) -> None:
    parser.path("--out", "DIR", "the folder to write", required=True)


def add_encoding(parser: Parser) -> None:
    parser.text(
        "--encoding", "NAME", "of your files, if they are not UTF-8, -16 or -32, such as windows-1252"
    )


def add_language(parser: Parser) -> None:
    parser.text("--language", "CODE|FILE", "the target language", "nl")
    add_encoding(parser)


def add_rules(parser: Parser) -> None:
    parser.choice("--rules", RULE_SETS, "audited")
    parser.switch("--strict", "end with status 3 if any rate has a warning")


def add_suite(parser: Parser) -> None:
    parser.text("--language", "CODE|FILE", "the target language (a folder's own, or nl)")
    parser.text("--source-language", "CODE", "of your own sentences", "en")
    parser.path("--text", "FILE", "your own sentences, one a line, to edit")
    parser.text("--edits", "EDIT", f"only some of {', '.join(EDITS)}", **SEVERAL)
    parser.path("--references", "FILE", "their translations, to add chrF")
    suites = "generated, paper, magpie, wmt24, winomt, an export, or your own pairs"
    parser.text("--suite", "NAME|DIR|FILE", suites, "generated")
    parser.choice("--tests", one_of(*TESTS, OWN, USAGE), **SEVERAL)
    parser.number("--size", "most items per cell (10), or sentences per edit (200), or all", of=SIZES)
    parser.number("--seed", "chooses the items", 1, WHOLE)
    add_encoding(parser)


def load_suite(options: argparse.Namespace) -> "Suite":
    from paradox import suites

    # In the usual order, so that the order of typing them makes no other suite.
    tests = [test for test in (*TESTS, OWN, USAGE) if test in (options.tests or [test])]
    given = picked(options, "suite", "language", "size", "seed", "text", "references", "source_language")
    return suites.load_suite(tests=tests, edits=options.edits or EDITS, **given)


def add_systems(parser: Parser, required: bool) -> None:
    group = parser.add_mutually_exclusive_group(required=required)
    group.add_argument("--system", help=SYSTEM, **SEVERAL)
    group.add_argument("--runs", type=Path, metavar="TABLE", help="a table with one row per system")


def add_decoding(parser: Parser) -> None:
    parser.number("--beam", "a model's beam size", 5)
    parser.choice("--device", DEVICES, "auto")
    parser.switch("--fast", "run a model faster, less exactly")
    parser.text("--prompt", "TEXT", "for hf: and openai:, with {} for the sentence")
    parser.number("--workers", "requests in flight to a chat server", 4)
    parser.number("--timeout", "seconds for a server's reply, or a command's next line")
    parser.switch("--trust-checkpoint", "let a fairseq checkpoint run the code that it holds")


def decoding(options: argparse.Namespace) -> dict[str, Any]:
    return picked(options, "beam", "device", "fast", "prompt", "workers", "timeout", "trust_checkpoint")


def picked(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Return some options, as the keyword arguments of the same names."""
    return {name: getattr(options, name) for name in names}
