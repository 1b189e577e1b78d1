"""A Hugging Face encoder-decoder, converted once to CTranslate2, which is faster on a CPU."""

import json
import logging
import shutil
from collections.abc import Callable, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from paradox.cores import torch_device
from paradox.io.download import LOCK_SECONDS, cache_folder
from paradox.io.files import hash_files, make_folder, read_json, write_json
from paradox.systems import ct2
from paradox.systems.model import LONGEST_INPUT, Engine
from paradox.systems.system import Options
from paradox.systems.tokenizer import Tokenizer

FORMAT = 1
MODEL_TYPES = ("t5", "mt5", "marian", "m2m_100", "mbart")
# What transformers would read from a model's files to change its search, and the value that changes nothing.
_NEUTRAL = {
    "length_penalty": 1,
    "repetition_penalty": 1,
    "no_repeat_ngram_size": 0,
    "min_length": 0,
    "min_new_tokens": 0,
    "encoder_no_repeat_ngram_size": 0,
    "encoder_repetition_penalty": 1,
    "sequence_bias": [],
    "suppress_tokens": [],
    "begin_suppress_tokens": [],
}
PROBES = ("The dog sleeps.", "A cat eats, and the old king does not see the 12 children.")
TOLERANCE = 0.005  # in a translation's log-probability. Rounding alone moves it by less than a tenth of this

logger = logging.getLogger(__name__)


def can_run(folder: Path, config: dict[str, Any], codec: Tokenizer, options: Options) -> bool:
    """Whether the model would run on a CPU, and asks for no search that only transformers has."""
    path = folder / "generation_config.json"
    own = json.loads(path.read_bytes()) if path.is_file() else config
    neutral = _NEUTRAL | {"bad_words_ids": [[config.get("pad_token_id")]]}
    if not codec.prefix:
        neutral["forced_bos_token_id"] = None
    if config.get("model_type") not in MODEL_TYPES or options.device == "cuda":
        return False
    is_plain = all(own.get(name) in (None, value) for name, value in neutral.items())
    return is_plain and torch_device(options.device) == "cpu"


def find_or_make(
    folder: Path, files: Sequence[Path], codec: Tokenizer, original: Callable[[], Engine]
) -> Path | None:
    """Return the converted copy in the cache, or None unless it scores as the `original` does."""
    copy = cache_folder() / f"converted-{FORMAT}" / f"{metadata.version('ctranslate2')}-{hash_files(files)}"
    verdict = copy / "compared.json"
    try:
        if not verdict.is_file():
            make_folder(copy.parent)
            with FileLock(f"{copy}.lock", timeout=LOCK_SECONDS):
                if not (copy / "model.bin").is_file():
                    _convert(folder, copy)
                same = _agree(original(), start(copy, codec, Options()))
                write_json(verdict, {"format": FORMAT, "same": same})
        if read_json(verdict, FORMAT)["same"]:
            return copy
        cause = "CTranslate2 gives other probabilities"
    except Exception as error:  # each of the converter's loaders fails in its own way
        cause = f"it could not be converted: {error}"
    logger.warning("%s runs in transformers, as %s", folder, cause)
    return None


def start(copy: Path, codec: Tokenizer, options: Options, longest_input: int = LONGEST_INPUT) -> Engine:
    """Load a converted copy."""
    model = ct2.translator(copy, "cpu", options)
    return ct2.engine(model, codec, options, codec.prefix, [], longest_input, max_batch_size=ct2.BATCH)


def _agree(original: Engine, converted: Engine) -> bool:
    """Whether both give the same probabilities to the model's own translations, and to wrong ones.

    A model is so sure of its own that they alone would hide a small change.
    """
    inputs = [original.codec.encode(sentence) for sentence in PROBES]
    own = [original.codec.decode(best) for [best] in original.search([(inputs, 30)], 1, 1)]
    backwards = [" ".join(reversed(text.split())) for text in own]
    pairs = [(pieces, text) for pieces in inputs for text in (*own, *backwards, *PROBES, "")]
    # NaN stands for a translation that the model cannot spell, which the empty one never is.
    return np.allclose(original.score(pairs), converted.score(pairs), 0, TOLERANCE, equal_nan=True)


def _convert(folder: Path, copy: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    logging.getLogger("transformers.configuration_utils").setLevel(logging.ERROR)  # the converter's old names
    staging = copy.with_name(f"{copy.name}.part")
    try:
        TransformersConverter(str(folder)).convert(str(staging), force=True)  # over what a kill left
        staging.rename(copy)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
