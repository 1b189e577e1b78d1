"""The commands that make what a test needs: translations, word lists, a suite or a model."""

import argparse
import shlex
import sys

from paradox.commands import shared
from paradox.errors import DEVICES, SEEDS, WHOLE, InputError, one_of
from paradox.training.recipes import RECIPES, TRAIN_SIZES
from paradox.training.settings import SETTINGS


def translate_options(parser: shared.Parser) -> None:
    parser.text("--system", "SYSTEM", shared.SYSTEM, required=True)
    parser.text("--source-language", "CODE", "of the lines", "en")
    shared.add_language(parser)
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


def forms_options(parser: shared.Parser) -> None:
    parser.text("--system", "SYSTEM", shared.SYSTEM, required=True)
    parser.path("--out", "FILE", "the table to write", required=True)
    shared.add_language(parser)
    shared.add_decoding(parser)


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


def suite_options(parser: shared.Parser) -> None:
    shared.add_language(parser)
    shared.add_out(parser)
    parser.path("--corpus", "FILE", "English sentences, or bracketed trees", required=True)
    parser.path("--references", "FILE", "their translations, to filter the idioms")
    parser.path("--idioms", "FILE", "a table of your own: idiom keywords")
    parser.text("--fragments", "paper|diverse|FILE", "for the frames", "paper", dest="choice")
    parser.number("--sample", "most sentences to parse", 100_000)
    parser.number("--size", "most items per cell", 50)
    parser.number("--min-nodes", "fewest non-terminals of a ranked fragment", 15, dest="smallest")
    parser.number("--min-count", "fewest uses of an idiom, with --references", 200, dest="frequent")
    parser.number("--seed", "chooses the sentences", 1, WHOLE)


def suite(options: argparse.Namespace) -> None:
    """Build semi-natural and natural test items from your own text."""
    from paradox import languages
    from paradox.suites.corpus.build import build

    names = ("references", "idioms", "choice", "sample", "size", "seed", "smallest", "frequent")
    settings = shared.picked(options, *names)
    items = build(options.corpus, options.out, languages.with_lists(options.language), **settings).suite.items
    print(items.groupby(["test", "data"], sort=False).size().reset_index(name="items").to_string(index=False))
    print(f"Wrote the suite. Test a system on it with `paradox run --suite {shlex.quote(str(options.out))}`.")


def train_options(parser: shared.Parser) -> None:
    shared.add_out(parser)
    shared.add_encoding(parser)
    parser.choice("--recipe", one_of(*RECIPES), "desk")
    parser.choice("--train-size", one_of(*TRAIN_SIZES), action="append")
    parser.number("--seed", "a run each (1; paper: 1 to 5)", of=SEEDS, dest="seeds", action="append")
    for name, use in (("--files", "train on"), ("--valid-files", "validate on")):
        parser.path(name, "FILE", f"your own English and its translation, to {use}", nargs=2)
    parser.text("--language", "CODE", "of your own target text", "nl")
    parser.number("--processes", "that share a run (1; paper: one per GPU)")
    parser.choice("--device", DEVICES, "auto")
    parser.switch("--steady", "with the settings of desk-steady")
    parser.switch("--slurm", "submit each run as a job")
    for name, (meaning, kind, values) in SETTINGS.items():
        parser.text(f"--{name.replace('_', '-')}", "VALUE", f"{meaning}: {values.expected}", type=kind)


def train(options: argparse.Namespace) -> None:
    """Train models with fairseq, or resume their training."""
    from paradox.training import api

    api.train(**{name: value for name, value in vars(options).items() if name != "action"})
    print(options.out / "runs.tsv")
