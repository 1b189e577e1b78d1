"""Options that several commands take."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paradox.names import EDITS, OWN, TESTS, USAGE

if TYPE_CHECKING:
    from paradox.suites import Suite

_SYSTEM_HELP = (
    "a shipped model such as desk-large, fairseq:PATH, ct2:DIR, hf:NAME, openai:MODEL or cmd:COMMAND"
)


def whole(text: str, least: int = 0) -> int:
    if not (text.isdecimal() and least <= int(text) < 2**31):
        raise argparse.ArgumentTypeError(f"expected a whole number from {least}, found {text!r}")
    return int(text)


def positive(text: str) -> int:
    return whole(text, 1)


def _size(text: str) -> int | str:
    return text if text == "all" else positive(text)


def _encoding(text: str) -> str:
    try:
        "".encode(text or "utf-8")
    except LookupError:
        raise argparse.ArgumentTypeError(f"there is no text encoding {text!r}") from None
    return text


def add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")


def add_encoding(parser: argparse.ArgumentParser) -> None:
    text = "of your files, if they are not UTF-8, -16 or -32, such as windows-1252"
    parser.add_argument("--encoding", type=_encoding, default="", metavar="NAME", help=text)


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", default="nl", metavar="CODE|FILE", help="the target language (nl)")
    add_encoding(parser)


def add_source_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--source-language", default="en", metavar="CODE", help="of your own sentences (en)")


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", choices=["audited", "paper"], default="audited", help="(audited)")
    parser.add_argument("--strict", action="store_true", help="end with status 3 if any rate has a warning")


def add_suite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", metavar="CODE|FILE", help="the target language (a folder's own, or nl)")
    add_source_language(parser)
    parser.add_argument("--text", type=Path, metavar="FILE", help="your own sentences, one a line, to edit")
    parser.add_argument(
        "--edits",
        action="extend",
        nargs="+",
        metavar="EDIT",
        help="of number, name, spelling, negation, neighbour",
    )
    parser.add_argument("--references", type=Path, metavar="FILE", help="their translations, to add chrF")
    parser.add_argument(
        "--suite",
        default="generated",
        metavar="NAME|DIR|FILE",
        help="generated, paper, magpie, wmt24, winomt, an export, or your own pairs (generated)",
    )
    parser.add_argument(
        "--tests",
        action="extend",
        nargs="+",
        choices=[*TESTS, OWN, USAGE],
        metavar="TEST",
        help=f"only some of {', '.join(TESTS)}",
    )
    parser.add_argument(
        "--size", type=_size, metavar="N|all", help="most items per cell (10), or sentences per edit (200)"
    )
    parser.add_argument("--seed", type=whole, default=1, metavar="K", help="chooses the items (1)")
    add_encoding(parser)


def load_suite(options: argparse.Namespace) -> "Suite":
    from paradox import suites

    # In the usual order, so that the order of typing them makes no other suite.
    tests = [test for test in (*TESTS, OWN, USAGE) if test in (options.tests or [test])]
    own = {name: getattr(options, name) for name in ("text", "references", "source_language")}
    return suites.load_suite(
        options.suite,
        options.language,
        options.size,
        options.seed,
        tests,
        edits=options.edits or EDITS,
        **own,
    )


def add_system(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--system", required=True, help=_SYSTEM_HELP)


def add_systems(parser: argparse.ArgumentParser, required: bool) -> None:
    group = parser.add_mutually_exclusive_group(required=required)
    group.add_argument("--system", action="extend", nargs="+", help=_SYSTEM_HELP)
    group.add_argument("--runs", type=Path, metavar="TABLE", help="a table with one row per system")


def add_decoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--beam", type=positive, default=5, metavar="N", help="a model's beam size (5)")
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto", help="(auto)")
    parser.add_argument("--fast", action="store_true", help="run a model faster, less exactly")
    parser.add_argument("--prompt", metavar="TEXT", help="for hf: and openai:, with {} for the sentence")
    parser.add_argument(
        "--workers", type=positive, default=4, metavar="N", help="requests in flight to a chat server (4)"
    )
    parser.add_argument(
        "--timeout", type=positive, metavar="SECONDS", help="for a server's reply, or a command's next line"
    )
    parser.add_argument(
        "--trust-checkpoint", action="store_true", help="let a fairseq checkpoint run the code that it holds"
    )


def decoding(options: argparse.Namespace) -> dict[str, Any]:
    names = ("beam", "device", "fast", "prompt", "workers", "timeout", "trust_checkpoint")
    return {name: getattr(options, name) for name in names}
