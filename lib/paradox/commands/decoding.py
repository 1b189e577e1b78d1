"""The options that name a system, and say how it runs."""

import argparse
from pathlib import Path
from typing import Any

from paradox.commands.shared import positive

_SYSTEM_HELP = (
    "a shipped model such as desk-large, fairseq:PATH, ct2:DIR, hf:NAME, openai:MODEL or cmd:COMMAND"
)


def add_system(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--system", required=True, help=_SYSTEM_HELP)


def add_systems(parser: argparse.ArgumentParser, required: bool) -> None:
    group = parser.add_mutually_exclusive_group(required=required)
    group.add_argument("--system", action="extend", nargs="+", help=_SYSTEM_HELP)
    group.add_argument("--runs", type=Path, metavar="TABLE", help="a table with a row a system")


def add_settings(parser: argparse.ArgumentParser) -> None:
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


def settings(options: argparse.Namespace) -> dict[str, Any]:
    names = ("beam", "device", "fast", "prompt", "workers", "timeout", "trust_checkpoint")
    return {name: getattr(options, name) for name in names}
