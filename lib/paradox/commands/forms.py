"""Write a word table with a system's words for the synonyms."""

import argparse
from pathlib import Path

from paradox.commands import decoding, shared
from paradox.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    decoding.add_system(parser)
    shared.add_language(parser)
    decoding.add_settings(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the table to write")


def act(options: argparse.Namespace) -> None:
    from paradox import languages, systems
    from paradox.evaluation import forms
    from paradox.languages.table import word_table
    from paradox.text.files import write_table

    if options.out.exists():
        raise InputError(f"{options.out} exists. Choose another --out, so that no edit of yours is lost.")
    language = languages.with_lists(options.language)
    system = systems.load(options.system, language.code, **decoding.settings(options))
    write_table(options.out, word_table(forms.with_forms(language, forms.synonym_forms(system, language))))
    print(options.out)
