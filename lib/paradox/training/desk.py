"""The data of the recipes `desk` and `toy`: nested training sets with one vocabulary."""

import shutil
from collections.abc import Callable
from pathlib import Path

from paradox.errors import InputError
from paradox.io.files import read_lines, read_table, write_lines, write_table
from paradox.training.corpus import Corpus, desk_corpus, large_corpus
from paradox.training.data import DESK_ORIGIN, make_once, make_sizes
from paradox.training.own import OwnFiles
from paradox.training.recipes import Recipe
from paradox.training.subwords import write_data, write_split
from paradox.training.toy import toy_corpus

SHARES = {"small": 1 / 16, "medium": 1 / 4, "full": 1}


def prepare(data: Path, recipe: Recipe, sizes: list[str], own: OwnFiles | None) -> dict[str, Path]:
    """Return the folder of each size, where `data` is the full one.

    The corpus is in random order, so its beginnings are samples.
    """

    corpus: Callable[[], Corpus]
    if "large" in sizes and (own or recipe.name == "toy"):
        raise InputError(
            "--train-size large adds public text to the desk corpus. For all of this text, choose full."
        )
    if own:
        corpus, language, identity = own.corpus, own.language, own.identity()
    elif recipe.name == "toy":
        corpus, language, identity = toy_corpus, "nl", "toy"
    else:
        corpus, language, identity = desk_corpus, "nl", "desk"
    make_once(
        data,
        lambda folder: write_data(corpus(), recipe.subwords, folder, language),
        DESK_ORIGIN | {"corpus": identity},
    )
    return make_sizes(data, sizes, _derive)


def read_corpus(data: Path) -> Corpus:
    """Read the corpus from which a data folder was written."""
    return Corpus(*(read_table(data / f"{name}.tsv") for name in ("train", "valid", "steps")))


def _derive(full: Path, size: str, folder: Path) -> None:
    if size == "large":
        write_split(large_corpus(read_corpus(full)), (full / "subwords.model").read_bytes(), folder)
    else:
        _subset(full, size, folder)


def _subset(full: Path, size: str, folder: Path) -> None:
    shutil.copytree(full, folder, dirs_exist_ok=True)
    pairs = read_table(full / "train.tsv")
    count = max(1, int(len(pairs) * SHARES[size]))
    write_table(folder / "train.tsv", pairs.head(count))
    for path in full.glob("train.en-*"):
        write_lines(folder / path.name, read_lines(path)[:count])
