"""The `paradox` command: its subcommands, and its exit status."""

import argparse
import atexit
import gc
import io
import logging
import os
import re
import sys
from collections.abc import Sequence
from importlib import metadata

from paradox.commands import making, shared, teaching, testing
from paradox.errors import GateFailed, InputError, ToolError
from paradox.io import encodings

COMMANDS = {
    teaching: ("book", "handout", "grade", "annotate"),
    testing: ("run", "export", "score", "compare"),
    making: ("translate", "forms", "suite", "train"),
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Its exit status is 1 where a tool failed, 2 for bad input, and 3 for a failed gate."""
    options, unknown = (top := parser()).parse_known_args(
        _joined(sys.argv[1:] if arguments is None else arguments)
    )
    if unknown:  # they may be the rest of a command that lacks its quotation marks, and hold a key
        names = [name[0] if (name := re.match(r"--[\w-]+|-\w", word)) else "…" for word in unknown]
        top.error(f"unrecognized arguments: {' '.join(names)}")
    gc.set_threshold(1_000_000)  # a suite is millions of small objects, with no cycles to collect
    atexit.register(gc.freeze)  # so that Python does not look for cycles when it exits, either
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may have letters that the terminal lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    notices = logging.StreamHandler()
    notices.setFormatter(logging.Formatter("paradox: warning: %(message)s"))
    logging.getLogger("paradox").addHandler(notices)
    progress = logging.getLogger("paradox.progress")  # for a log, where there is no terminal for a bar
    progress.handlers, progress.propagate = [logging.StreamHandler()], False
    progress.setLevel(logging.INFO)
    try:
        with encodings.by_default(getattr(options, "encoding", None) or ""):
            options.action(options)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, ToolError, OSError) as error:
        print(f"paradox: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except GateFailed as reason:
        print(f"paradox: {reason}", file=sys.stderr)
        return 3
    except KeyboardInterrupt:
        logging.getLogger("asyncio").disabled = True  # it logs a traceback for each task that is cut off
        print("paradox: interrupted.", file=sys.stderr)
        return 130
    finally:
        logging.getLogger("paradox").removeHandler(notices)
    return 0


def _joined(arguments: Sequence[str]) -> list[str]:
    """Join `--fairseq-options` to its value, which starts with hyphens and so would be read as an option."""
    words: list[str] = []
    for word in arguments:
        if words[-1:] == ["--fairseq-options"]:
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words


def parser() -> argparse.ArgumentParser:
    """Return the parser of all commands. Each sets `action` to the function that runs it."""
    top = shared.Parser(
        prog="paradox", description="Test whether a translation system builds meaning from parts."
    )
    top.add_argument("--version", action="version", version=metadata.version("paradox-mt"))
    subcommands = top.add_subparsers(required=True, metavar="COMMAND")
    for module, names in COMMANDS.items():
        for name in names:
            command = getattr(module, name)
            own = subcommands.add_parser(name, help=command.__doc__, description=command.__doc__)
            getattr(module, f"{name}_options")(own)
            own.set_defaults(action=command)
    return top
