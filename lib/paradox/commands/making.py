"""The commands that make what a test needs: translations, word lists, a suite or a model."""

import argparse
import shlex
import sys
from pathlib import Path

from paradox.commands import shared
from paradox.errors import InputError
from paradox.training.recipes import RECIPES, TRAIN_SIZES
from paradox.training.settings import SETTINGS


def translate_options(parser: argparse.ArgumentParser) -> None:
    shared.add_system(parser)
    shared.add_language(parser)
    shared.add_source_language(parser)
    shared.add_decoding(parser)


def translate(options: argparse.Namespace) -> None:
    """Translate the lines on standard input."""
    from paradox import languages, systems
    from paradox.io.encodings import LARGEST_FILE, check_size
    from paradox.io.files import split_lines
    from paradox.io.unwrapping import unwrap

    language = languages.load(options.language)
    settings = shared.decoding(options)
    settings["source_language"] = languages.codes.shortest(options.source_language)
    system = systems.load_system(options.system, language.code, **settings)
    # Someone typing expects an answer to each line.
    for block in sys.stdin.buffer if sys.stdin.isatty() else [sys.stdin.buffer.read(LARGEST_FILE + 1)]:
        check_size(len(block), "Standard input")
        english = split_lines(block, "Standard input", saved=True, encoding="")
        translations = unwrap(system.translate(english), english).translations
        sys.stdout.buffer.write("".join(f"{line}\n" for line in translations).encode())
        sys.stdout.buffer.flush()


def forms_options(parser: argparse.ArgumentParser) -> None:
    shared.add_system(parser)
    shared.add_language(parser)
    shared.add_decoding(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the table to write")


def forms(options: argparse.Namespace) -> None:
    """Write a word table with a system's words for the synonyms."""
    from paradox import languages, systems
    from paradox.io.files import write_table
    from paradox.languages.table import word_table
    from paradox.results import vocabulary

    if options.out.exists():
        raise InputError(f"{options.out} exists. Choose another --out, so that no edit of yours is lost.")
    language = languages.with_lists(options.language)
    system = systems.load_system(options.system, language.code, **shared.decoding(options))
    found = vocabulary.synonym_forms(system, language)
    write_table(options.out, word_table(vocabulary.with_forms(language, found)))
    print(options.out)


def suite_options(parser: argparse.ArgumentParser) -> None:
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
        ("--size", "size", 50, "most items per cell"),
        ("--min-nodes", "smallest", 15, "fewest non-terminals of a ranked fragment"),
        ("--min-count", "frequent", 200, "fewest uses of an idiom, with --references"),
    ):
        parser.add_argument(
            flag, dest=name, type=shared.positive, default=default, metavar="N", help=f"{text} ({default})"
        )
    parser.add_argument("--seed", type=shared.whole, default=1, metavar="K", help="chooses the sentences (1)")


def suite(options: argparse.Namespace) -> None:
    """Build semi-natural and natural test items from your own text."""
    from paradox import languages
    from paradox.suites.corpus.build import build

    names = ("references", "idioms", "choice", "sample", "size", "seed", "smallest", "frequent")
    settings = {name: getattr(options, name) for name in names}
    items = build(options.corpus, options.out, languages.with_lists(options.language), **settings).suite.items
    print(items.groupby(["test", "data"], sort=False).size().reset_index(name="items").to_string(index=False))
    print(f"Wrote the suite. Test a system on it with `paradox run --suite {shlex.quote(str(options.out))}`.")


def train_options(parser: argparse.ArgumentParser) -> None:
    shared.add_out(parser)
    parser.add_argument("--recipe", choices=RECIPES, default="desk", help="corpus, model and schedule (desk)")
    parser.add_argument(
        "--train-size", choices=TRAIN_SIZES, action="append", help="(full; paper: all but large)"
    )
    parser.add_argument(
        "--seed",
        dest="seeds",
        type=shared.whole,
        action="append",
        metavar="K",
        help="a run each (1; paper: 1 to 5)",
    )
    for name, use in (("--files", "train on"), ("--valid-files", "validate on")):
        parser.add_argument(
            name, type=Path, nargs=2, metavar=("EN", "TARGET"), help=f"your own text to {use}"
        )
    shared.add_encoding(parser)
    parser.add_argument("--language", default="nl", metavar="CODE", help="of your own target text (nl)")
    parser.add_argument(
        "--processes", type=shared.positive, metavar="N", help="that share a run (1; paper: one a GPU)"
    )
    parser.add_argument(
        "--device", choices=["auto", "cpu", "cuda"], default="auto", help="(a GPU that works)"
    )
    parser.add_argument("--steady", action="store_true", help="with the settings of desk-steady")
    parser.add_argument("--slurm", action="store_true", help="submit each run as a job")
    group = parser.add_argument_group("settings", "Each replaces the recipe's own value.")
    for name, setting in SETTINGS.items():
        option, text = f"--{name.replace('_', '-')}", f"{setting.meaning}: {setting.expected}"
        group.add_argument(option, type=setting.kind, metavar="VALUE", help=text)


def train(options: argparse.Namespace) -> None:
    """Train models with fairseq, or resume their training."""
    from paradox.training import api

    api.train(**{name: value for name, value in vars(options).items() if name != "action"})
    print(options.out / "runs.tsv")
