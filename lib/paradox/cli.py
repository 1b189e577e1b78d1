"""The `paradox` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from paradox.errors import InputError, ToolError

if TYPE_CHECKING:
    from paradox.study.evaluation import Evaluation

_SYSTEM_HELP = "desk-full, ct2:DIR or cmd:COMMAND"


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    try:
        options.action(options)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, ToolError, OSError) as error:
        print(f"paradox: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("paradox: interrupted.", file=sys.stderr)
        return 130
    return 0


def _book(options: argparse.Namespace) -> None:
    from paradox.book.build import build

    print(build(options.out, options.profile, options.system or [], options.runs))


def _run(options: argparse.Namespace) -> None:
    from paradox import suites
    from paradox.study import evaluation, runs
    from paradox.text.files import make_folder

    suite = suites.load(options.suite, options.language, options.size, options.seed)
    chosen = runs.choose(options.system, options.runs, suite.language.code, options.beam, options.device)
    make_folder(options.out)
    done = []
    for result in runs.evaluations(chosen, suite, options.rules):
        done.append(result)
        evaluation.combine(done).write(options.out)  # so that a later failure loses nothing
    _show(evaluation.combine(done), options.out)


def _export(options: argparse.Namespace) -> None:
    from paradox import suites

    suites.load(options.suite, options.language, options.size, options.seed).write(options.out)
    print(options.out / "source.txt")


def _score(options: argparse.Namespace) -> None:
    from paradox.study import evaluation

    result = evaluation.score(options.folder, options.files, options.name or [], options.rules)
    result.write(options.out)
    _show(result, options.out)


def _translate(options: argparse.Namespace) -> None:
    from paradox import languages, systems
    from paradox.text.files import split_lines

    system = systems.load(options.system, languages.load(options.language).code, options.beam, options.device)
    # Someone typing expects an answer to each line.
    for block in sys.stdin.buffer if sys.stdin.isatty() else [sys.stdin.buffer.read()]:
        translations = system.translate(split_lines(block, "Standard input"))
        sys.stdout.buffer.write("".join(f"{line}\n" for line in translations).encode())
        sys.stdout.buffer.flush()


def _train(options: argparse.Namespace) -> None:
    from paradox.training.desk import train_all

    print(train_all(options.out, options.train_size or ["full"], options.seed or [1], options.max_updates))


def _show(result: "Evaluation", out: Path) -> None:
    print(result.summary.to_string(index=False, float_format="{:.2f}".format, na_rep="-"))
    print(f"\nWrote summary.tsv, items.tsv and run.json in {out}")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def _whole(text: str, least: int = 0) -> int:
    if not (text.isdecimal() and least <= int(text) < 2**31):
        raise argparse.ArgumentTypeError(f"expected a whole number from {least}, found {text!r}")
    return int(text)


def _positive(text: str) -> int:
    return _whole(text, 1)


def _size(text: str) -> int | str:
    return text if text == "all" else _positive(text)


def parser() -> argparse.ArgumentParser:
    language, suite, rules, decoding, out = (_Parser(add_help=False) for _ in range(5))
    language.add_argument("--language", default="nl", metavar="nl|FILE", help="the target language (nl)")
    suite.add_argument("--suite", default="generated", metavar="generated|paper|DIR", help="(generated)")
    suite.add_argument("--size", type=_size, default=10, metavar="N|all", help="most items a cell (10)")
    suite.add_argument("--seed", type=_whole, default=1, metavar="K", help="chooses the items (1)")
    rules.add_argument("--rules", choices=["paper"], default="paper", help="how translations are judged")
    decoding.add_argument("--beam", type=_positive, default=5, metavar="N", help="a model's beam size (5)")
    decoding.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto", help="(auto)")
    out.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")

    top = _Parser(prog="paradox", description="Test whether a translation system builds meaning from parts.")
    top.add_argument("--version", action="version", version=metadata.version("paradox-mt"))
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, summary: str, *parents: _Parser) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, parents=parents)

    def add_systems(to: argparse.ArgumentParser, required: bool) -> None:
        group = to.add_mutually_exclusive_group(required=required)
        group.add_argument("--system", action="extend", nargs="+", help=_SYSTEM_HELP)
        group.add_argument("--runs", type=Path, metavar="TABLE", help="a TSV: system group seed step")

    book = command("book", "run the chapters and build the book")
    book.add_argument("--profile", choices=["quick", "full", "paper"], default="quick", help="(quick)")
    add_systems(book, required=False)
    book.add_argument("--out", type=Path, default=Path("_build"), metavar="DIR", help="gets html/ (_build)")
    book.set_defaults(action=_book)

    run = command("run", "test translation systems", suite, language, rules, decoding, out)
    add_systems(run, required=True)
    run.set_defaults(action=_run)

    export = command("export", "write a suite, to translate elsewhere", suite, language, out)
    export.set_defaults(action=_export)

    score = command("score", "score translations of an exported suite", rules, out)
    score.add_argument("folder", type=Path, metavar="DIR", help="a folder that `paradox export` wrote")
    score.add_argument("files", type=Path, nargs="+", metavar="FILE", help="translates DIR/source.txt")
    score.add_argument("--name", action="append", help="the system behind each FILE (the file's name)")
    score.set_defaults(action=_score)

    translate = command("translate", "translate the lines on standard input", language, decoding)
    translate.add_argument("--system", required=True, help=_SYSTEM_HELP)
    translate.set_defaults(action=_translate)

    train = command("train", "train models with fairseq, or resume their training", out)
    train.add_argument("--recipe", choices=["desk"], required=True, help="corpus, model and schedule")
    train.add_argument("--train-size", choices=["small", "medium", "full"], action="append", help="(full)")
    train.add_argument("--seed", type=_whole, action="append", metavar="K", help="one run for each (1)")
    train.add_argument("--max-updates", type=_positive, metavar="N", help="replaces the recipe's cap")
    train.set_defaults(action=_train)
    return top
