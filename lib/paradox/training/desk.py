"""The data of the recipes `desk` and `toy`: nested training sets with one vocabulary of subwords."""

import io
import re
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import sentencepiece

from paradox.errors import InputError
from paradox.io.files import read_lines, read_table, write_lines, write_table
from paradox.training.corpus import Corpus, desk_corpus, large_corpus
from paradox.training.data import DESK_ORIGIN, make_once, make_sizes, target_of
from paradox.training.own import OwnFiles
from paradox.training.recipes import Recipe
from paradox.training.toy import toy_corpus

SHARES = {"small": 1 / 16, "medium": 1 / 4, "full": 1}

# For the shortlist, which says which subwords call for which.
ALWAYS = 150  # the commonest target subwords
LEAST_CHANCE = 0.01
ROUNDS = 4
MOST_SUBWORDS = 10_000  # a larger vocabulary gets no shortlist, since the memory grows with its square
_BLOCK = 1000  # pairs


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


def _derive(full: Path, size: str, folder: Path) -> None:
    """Fill the folder of a size. `large` adds text to the `full` corpus, and the others take its start."""
    if size == "large":
        corpus = Corpus(*(read_table(full / f"{name}.tsv") for name in ("train", "valid", "steps")))
        write_split(large_corpus(corpus), (full / "subwords.model").read_bytes(), folder)
        return
    shutil.copytree(full, folder, dirs_exist_ok=True)
    pairs = read_table(full / "train.tsv")
    count = max(1, int(len(pairs) * SHARES[size]))
    write_table(folder / "train.tsv", pairs.head(count))
    for path in full.glob("train.en-*"):
        write_lines(folder / path.name, read_lines(path)[:count])


def write_data(corpus: Corpus, subwords: int, folder: Path, language: str = "nl") -> None:
    """Learn the subwords, and write the corpus's tables, the subword model, and fairseq's input."""
    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([*corpus.train["english"], *corpus.train["dutch"]]),
            model_writer=model,
            vocab_size=subwords,
            hard_vocab_limit=False,
            character_coverage=0.9999,
            num_threads=2,  # the vocabulary depends on it
            minloglevel=2,
        )
    except RuntimeError as error:
        if needed := re.search(r"required_chars\. \d+ vs (\d+)", str(error)):
            raise InputError(
                f"{subwords} subwords cannot hold the characters of this text. "
                f"Set subwords to at least {needed[1]}."
            ) from None
        raise
    write_split(corpus, model.getvalue(), folder, language)


def write_split(corpus: Corpus, subword_model: bytes, folder: Path, language: str = "nl") -> None:
    """Write the files of `write_data`, with a vocabulary that is already learnt."""
    splitter = sentencepiece.SentencePieceProcessor(model_proto=subword_model)
    ids = [i for i in range(len(splitter)) if not (splitter.is_control(i) or splitter.is_unknown(i))]
    write_table(folder / "steps.tsv", corpus.steps)
    (folder / "subwords.model").write_bytes(subword_model)
    for code in ("en", language):
        write_lines(folder / f"dict.{code}.txt", (f"{splitter.id_to_piece(i)} 1" for i in ids))
    for split, pairs in (("train", corpus.train), ("valid", corpus.valid)):
        write_table(folder / f"{split}.tsv", pairs)
        for code, column in (("en", "english"), (language, "dutch")):
            pieces = splitter.encode(list(pairs[column]), out_type=str)
            write_lines(folder / f"{split}.en-{language}.{code}", map(" ".join, pieces))


def write_shortlist(data: Path, path: Path) -> None:
    """Write CTranslate2's vmap.txt, from IBM Model 1 (Brown et al. 1993) on the text in `data`."""
    pieces = ["", *(line.rpartition(" ")[0] for line in read_lines(data / "dict.en.txt"))]
    index = {piece: number for number, piece in enumerate(pieces)}
    sides = []
    for code in ("en", target_of(data)):
        text = read_lines(data / f"train.en-{target_of(data)}.{code}")
        sides.append([[index.get(piece, 0) for piece in line.split()] for line in text])
    pairs = sorted(zip(*sides, strict=True), key=lambda pair: len(pair[0]))
    blocks = []  # token ids (pairs, longest sentence) of each side, with 0 for padding
    for start in range(0, len(pairs), _BLOCK):
        blocks.append([_padded(side) for side in zip(*pairs[start : start + _BLOCK], strict=True)])
    size = len(pieces)
    probabilities = np.ones(size * size, np.float32)  # of a target piece, given a source piece
    for _ in range(ROUNDS):
        counts = np.zeros_like(probabilities)
        for source, target in blocks:
            rows, columns = np.nonzero(target)
            links = source[rows] * size + target[rows, columns, None]  # (target tokens, source length)
            shares = np.where(source[rows] > 0, probabilities[links], 0)
            np.add.at(counts, links.ravel(), (shares / (shares.sum(1, keepdims=True) + 1e-12)).ravel())
        table = counts.reshape(size, size)
        probabilities = (table / (table.sum(1, keepdims=True) + 1e-12)).ravel()
    always = np.argsort(-table.sum(0), kind="stable")[:ALWAYS]
    wanted = probabilities.reshape(size, size) >= LEAST_CHANCE
    np.fill_diagonal(wanted, True)  # names are copied
    wanted[:, always] = False
    wanted[0, always] = True  # the line without a source piece holds for all
    lines = (
        f"{piece}\t{' '.join(filter(None, (pieces[i] for i in np.flatnonzero(row))))}"
        for piece, row in zip(pieces, wanted, strict=True)
    )
    write_lines(path, lines)


def _padded(rows: tuple[list[int], ...]) -> np.ndarray:
    width = max(map(len, rows))
    return np.array([row + [0] * (width - len(row)) for row in rows], np.int32)
