"""A CTranslate2 model with its SentencePiece model, as `paradox train` exports them."""

import functools
import hashlib
import logging
import os
from collections import defaultdict
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

import sentencepiece
from tqdm import tqdm

from paradox.errors import InputError, ToolError
from paradox.systems.system import System
from paradox.text.files import read_json
from paradox.text.sentences import normalise

BATCH = 32
LONGEST_INPUT = 496  # subwords: twice this and a margin fits the models' 1,024 positions
_BUCKET = 4

logger = logging.getLogger(__name__)


def load(name: str, folder: Path, beam: int, device: str) -> System:
    for needed in ("model.bin", "subwords.model"):
        if not (folder / needed).is_file():
            raise InputError(f"{folder} has no {needed}. Give a model folder that `paradox train` wrote.")
    if isinstance(beam, bool) or not isinstance(beam, int) or beam < 1:
        raise InputError(f"beam must be a whole number above 0; found {beam!r}.")
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"device must be auto, cpu or cuda; found {device!r}.")
    card = folder / "training.json"
    settings = {
        "kind": "ct2",
        "weights_sha256": hashlib.sha256((folder / "model.bin").read_bytes()).hexdigest(),
        "engine": f"ctranslate2 {metadata.version('ctranslate2')}",
        "precision": "float32",  # int8 changes most outputs of so small a model
        "beam": beam,
        "device": device,
    }
    desk_trained = card.exists() and read_json(card, 1).get("name") == "desk"
    return System(name, functools.partial(_translate, folder, beam, device), settings, desk_trained)


def _translate(folder: Path, beam: int, device: str, sentences: list[str]) -> list[str]:
    try:
        splitter = sentencepiece.SentencePieceProcessor(model_file=str(folder / "subwords.model"))
        inputs = splitter.encode([normalise(sentence) for sentence in sentences], out_type=str)
        if long := sum(len(pieces) > LONGEST_INPUT for pieces in inputs):
            logger.warning(
                "%d lines have over %d subwords, and are translated in parts.", long, LONGEST_INPUT
            )
        parts = [list(_parts(pieces)) for pieces in inputs]
        outputs = _decode(_engine(folder, device), [part for each in parts for part in each], beam)
    except (RuntimeError, ValueError, OSError) as error:
        raise ToolError(f"The model in {folder} failed on device {device}: {error}") from None
    return [splitter.decode([piece for part in each for piece in outputs[part]]) for each in parts]


def _engine(folder: Path, device: str) -> Any:
    import ctranslate2  # imports torch where it finds it, which scoring should not wait for

    if device == "auto" and ctranslate2.get_cuda_device_count():
        try:
            engine = _engine(folder, "cuda")
            engine.translate_batch([["."]], max_decoding_length=1)  # CUDA's libraries load on first use
            return engine
        except (RuntimeError, ValueError) as error:
            logger.warning("Translating on the CPU, since CTranslate2 cannot use the GPU: %s", error)
    device = "cpu" if device == "auto" else device
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = cores if device == "cpu" else 1
    return ctranslate2.Translator(
        str(folder), device, compute_type="float32", inter_threads=workers, intra_threads=1
    )


def _parts(pieces: list[str]) -> Iterator[tuple[str, ...]]:
    """The input whole or, where it is too long, cut between words. An empty input has no parts."""
    while len(pieces) > LONGEST_INPUT:
        cut = next((i for i in range(LONGEST_INPUT, 0, -1) if pieces[i].startswith("▁")), LONGEST_INPUT)
        yield tuple(pieces[:cut])
        pieces = pieces[cut:]
    if pieces:
        yield tuple(pieces)


def _decode(engine: Any, inputs: list[tuple[str, ...]], beam: int) -> dict[tuple[str, ...], list[str]]:
    # The limit on the output's length follows from the sentence's own length and not from its batch,
    # or a translation would depend on which other sentences are in the suite.
    buckets = defaultdict(list)
    for pieces in dict.fromkeys(inputs):
        buckets[-(-len(pieces) // _BUCKET) * _BUCKET].append(pieces)
    pending: dict[tuple[str, ...], Any] = {}
    with tqdm(total=sum(map(len, buckets.values())), unit="sentence", disable=None, leave=False) as bar:
        outputs = {}
        for length, batch in sorted(buckets.items(), reverse=True):
            results = engine.translate_batch(
                [list(pieces) for pieces in batch],
                max_batch_size=BATCH,
                beam_size=beam,
                max_decoding_length=2 * length + 10,
                disable_unk=True,
                asynchronous=True,
            )
            pending.update(zip(batch, results, strict=True))
        for pieces, result in pending.items():
            outputs[pieces] = result.result().hypotheses[0]
            bar.update()
    return outputs
