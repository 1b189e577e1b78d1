"""The paper's preparation, in bounded memory: Moses tokens, joint BPE, and fairseq's binary shards."""

import functools
import io
import itertools
import multiprocessing
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe
from tqdm import tqdm

from paradox.cores import cores
from paradox.io.files import read_lines, write_lines, write_text
from paradox.text.sentences import moses, normalise, plain_characters

Pair = tuple[str, str]
T = TypeVar("T")

SAMPLE = 2_000_000  # pairs from which the merges are learnt
WORDS = 300_000  # the commonest of their words; the rarer have little say in a merge
SHARD = 1_000_000  # pairs
LONGEST = 1023  # subwords; with the end mark, fairseq's positions
_BLOCK = 2000  # pairs
_EOS, _UNKNOWN, _SPECIALS = 2, 3, 4  # in a fairseq dictionary


def learn(pairs: Iterable[Pair], language: str, merges: int, folder: Path) -> None:
    """Write bpe.codes, and one dictionary for both languages."""
    words: Counter[str] = Counter()
    sample = itertools.islice(pairs, SAMPLE)
    for counted in _in_parallel(functools.partial(_count, language), sample, "Words"):
        words.update(counted)
        if len(words) > 2 * WORDS:
            words = Counter(dict(words.most_common(WORDS)))
    common = words.most_common(WORDS)
    codes = io.StringIO()
    with redirect_stderr(io.StringIO()):  # its progress bar cannot be turned off
        learn_bpe((f"{word} {count}" for word, count in common), codes, merges, is_dict=True)
    splitter = BPE(io.StringIO(codes.getvalue()))
    pieces: Counter[str] = Counter()
    for word, count in common:
        for piece in splitter.segment_tokens([word]):
            pieces[piece] += count
    # A word outside the sample can need any merge's result, or any letter.
    units = ["".join(line.split()) for line in codes.getvalue().split("\n")[1:] if line]
    units += [letter + end for letter in sorted({*"".join(pieces)}) for end in ("", "</w>")]
    pieces.update({unit[:-4] if unit.endswith("</w>") else f"{unit}@@": 0 for unit in units})
    dictionary = [f"{piece} {count}" for piece, count in pieces.most_common()]
    for code in ("en", language):
        write_lines(folder / f"dict.{code}.txt", dictionary)
    write_text(folder / "bpe.codes", codes.getvalue())


def binarise(pairs: Iterable[Pair], language: str, folder: Path, stem: str) -> int:
    """Write STEM.en-XX.{en,XX}.{bin,idx}. Returns the count of pairs, less the empty and over-long."""
    import paradox.fairseq_shim  # noqa: F401

    from fairseq.data.indexed_dataset import MMapIndexedDataset

    kind = np.uint16 if _SPECIALS + len(read_lines(folder / "dict.en.txt")) < 2**16 else np.int32
    names = [f"{stem}.en-{language}.{code}" for code in ("en", language)]
    sizes: list[list[np.ndarray]] = [[np.zeros(0, np.int32)], [np.zeros(0, np.int32)]]
    with (folder / f"{names[0]}.bin").open("wb") as source, (folder / f"{names[1]}.bin").open("wb") as target:
        for block in _in_parallel(functools.partial(_encode, language, folder), pairs, stem):
            for file, kept, (ids, lengths) in zip((source, target), sizes, block, strict=True):
                file.write(ids.astype(kind).tobytes())
                kept.append(lengths)
    for name, kept in zip(names, sizes, strict=True):
        with MMapIndexedDataset.Index.writer(str(folder / f"{name}.idx"), kind) as index:
            index.write(np.concatenate(kept).tolist())
    return sum(map(len, sizes[0]))


def _tokens(pair: Pair, language: str) -> list[list[str]]:
    return [
        moses(code).tokenize(plain_characters(normalise(line)))
        for code, line in zip(("en", language), pair, strict=True)
    ]


def _count(language: str, block: Sequence[Pair]) -> Counter[str]:
    return Counter(token for pair in block for side in _tokens(pair, language) for token in side)


@functools.lru_cache(1)
def _word_ids(folder: Path) -> Callable[[str], list[int]]:
    splitter = BPE(io.StringIO((folder / "bpe.codes").read_text(encoding="utf-8")))
    pieces = [line.rpartition(" ")[0] for line in read_lines(folder / "dict.en.txt")]
    index = {piece: token_id for token_id, piece in enumerate(pieces, _SPECIALS)}

    @functools.lru_cache(2**16)
    def ids(word: str) -> list[int]:
        splitter.cache.clear()  # its own has no limit
        return [index.get(piece, _UNKNOWN) for piece in splitter.segment_tokens([word])]

    return ids


def _encode(language: str, folder: Path, block: Sequence[Pair]) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each side, the ids of all its sentences, and their lengths."""
    ids = _word_ids(folder)
    rows = [[[i for word in side for i in ids(word)] for side in _tokens(pair, language)] for pair in block]
    rows = [row for row in rows if all(0 < len(side) <= LONGEST for side in row)]
    sides = [[[*row[side], _EOS] for row in rows] for side in (0, 1)]
    return [
        (np.fromiter(itertools.chain(*side), np.int32), np.array(list(map(len, side)), np.int32))
        for side in sides
    ]


def _in_parallel(work: Callable[[list[Pair]], T], pairs: Iterable[Pair], label: str) -> Iterator[T]:
    """Work on blocks of pairs on all cores, in order. Pool.imap would read all its input ahead."""
    workers = cores()
    stream = iter(tqdm(pairs, label, unit="pair", disable=None, leave=False))
    pending: deque[Any] = deque()
    with multiprocessing.Pool(workers) as pool:
        while block := list(itertools.islice(stream, _BLOCK)):
            pending.append(pool.apply_async(work, [block]))
            if len(pending) > 2 * workers:
                yield pending.popleft().get()
        yield from (result.get() for result in pending)
