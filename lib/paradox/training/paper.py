"""The data of `paradox train --recipe paper`: three nested training sets that share their shards."""

import functools
import hashlib
import itertools
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from paradox.errors import InputError
from paradox.io import streams
from paradox.io.files import read_json, write_json
from paradox.training import bpe
from paradox.training.data import FORMAT, make_once, make_sizes
from paradox.training.own import LEFT_OUT, OwnFiles
from paradox.training.recipes import PAPER, Recipe

DIVISORS = {"small": 64, "medium": 8, "full": 1}
EPOCHS = {"small": 160, "medium": 50, "full": 30}  # the last that the authors scored
SUBWORDS_PER_SIDE = 20  # a guess at the mean
OPERATIONS_PER_SECOND = 15e12  # a guess at what one GPU sustains in float32

logger = logging.getLogger(__name__)


def cost(sizes: Sequence[str], seeds: int) -> pd.DataFrame:
    """Estimate, roughly, `size pairs epochs runs gpu_hours disk_gb` for each training size."""
    _check_sizes(sizes)
    width, layers = PAPER.width, PAPER.encoder_layers + PAPER.decoder_layers
    attention = 4 * width**2 * (layers + PAPER.decoder_layers)
    weights = attention + 2 * width * PAPER.feed_forward * layers + width * PAPER.subwords
    rows = [(size, streams.TATOEBA_PAIRS // DIVISORS[size], EPOCHS[size], seeds) for size in sizes]
    table = pd.DataFrame(rows, columns=["size", "pairs", "epochs", "runs"])
    # Six operations for each weight and subword, and a checkpoint an epoch with Adam's two moments.
    operations = 6.0 * weights * SUBWORDS_PER_SIDE * table["pairs"] * table["epochs"] * seeds
    hours, disk = operations / OPERATIONS_PER_SECOND / 3600, 12 * weights * table["epochs"] * seeds / 1e9
    return table.assign(gpu_hours=hours.round().astype(int), disk_gb=disk.round().astype(int))


def prepare(data: Path, recipe: Recipe, sizes: list[str], own: OwnFiles | None) -> dict[str, Path]:
    """Return the folder of each size, where `data` is the full one.

    The release is shuffled, so its beginnings are samples.
    """
    _check_sizes(sizes)
    origin = {"recipe": "paper", "corpus": own.identity() if own else "tatoeba"}
    make_once(data, functools.partial(_write, recipe, own), origin)
    return make_sizes(data, sizes, _link)


def _check_sizes(sizes: Sequence[str]) -> None:
    if unknown := [size for size in sizes if size not in DIVISORS]:
        raise InputError(f"The paper's recipe has no size {unknown[0]}. Give {', '.join(DIVISORS)}.")


def _write(recipe: Recipe, own: OwnFiles | None, folder: Path) -> None:
    language = own.language if own else "nl"
    valid = own.validation() if own else streams.flores_dev().whole()
    train, skipped = (own.train, own.held_back) if own else (streams.tatoeba(), 0)
    total, digest = train.survey[0] - skipped, train.survey[1]
    if not own and total != streams.TATOEBA_PAIRS:
        logger.warning(
            "%s has %d pairs, and the paper's release %d.", train.source, total, streams.TATOEBA_PAIRS
        )
    # An interrupted preparation goes on from its last whole shard.
    progress = folder / "shards.json"
    state = read_json(progress, FORMAT) if progress.exists() else {}
    if state.get("text") != (text := [digest, skipped, language]):
        shutil.rmtree(folder)
        bpe.learn(train.pairs(skipped), language, recipe.subwords, folder)
        state = {"format": FORMAT, "text": text, "total": total, "shards": []}
    ends = sorted({*range(bpe.SHARD, total, bpe.SHARD), *(total // each for each in DIVISORS.values())} - {0})
    start = state["shards"][-1]["end"] if state["shards"] else 0
    pairs = train.pairs(skipped + start)
    for end in ends[len(state["shards"]) :]:
        write_json(progress, state)
        stem = f"train{len(state['shards']) or ''}"  # fairseq joins train, train1, train2 and so on
        kept = bpe.binarise(itertools.islice(pairs, end - start), language, folder, stem)
        state["shards"].append({"stem": stem, "end": end, "pairs": kept})
        start = end
    write_json(progress, state)
    if dropped := total - sum(shard["pairs"] for shard in state["shards"]):
        logger.warning(LEFT_OUT, dropped, bpe.LONGEST, "subwords")
    bpe.binarise(valid, language, folder, "valid")
    _describe(folder, folder, "full")


def _link(full: Path, size: str, folder: Path) -> None:
    stems = [*_describe(full, folder, size), "valid", "dict", "bpe"]
    for path in full.iterdir():
        if path.name.partition(".")[0] in stems and not (folder / path.name).exists():
            (folder / path.name).symlink_to(Path("..", full.name, path.name))


def _describe(full: Path, folder: Path, size: str) -> list[str]:
    """Writes corpus.json, and returns the stems of that size's shards."""
    state = read_json(full / "shards.json", FORMAT)
    shards = [shard for shard in state["shards"] if shard["end"] <= state["total"] // DIVISORS[size]]
    if not (pairs := sum(shard["pairs"] for shard in shards)):
        raise InputError(f"The corpus has {state['total']} pairs, too few for the size {size}.")
    digest = hashlib.sha256(repr([state["text"], pairs]).encode()).hexdigest()
    write_json(folder / "corpus.json", {"format": FORMAT, "pairs": pairs, "data_sha256": digest})
    return [shard["stem"] for shard in shards]
