"""A CTranslate2 folder: one that `paradox train` exported, or a converted model with its tokeniser."""

import json
import logging
import math
import os
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from paradox.cores import has_avx512, threads
from paradox.errors import InputError
from paradox.io.files import read_bytes, read_lines
from paradox.systems import subwords
from paradox.systems.model import (
    LONGEST_INPUT,
    Batch,
    Codec,
    Engine,
    Pieces,
    model_system,
    read_card,
)
from paradox.systems.system import Kind, Options, System, path_from

BATCH = 32
GPU_BATCH = 512  # for a small model, which leaves a GPU idle on less
SHORTLIST_BATCH = 8  # a batch shares one list, which grows with it

logger = logging.getLogger(__name__)


def make(name: str, target: str, options: Options) -> System:
    """Make the system `ct2:target`, with whichever tokeniser lies in that folder."""
    folder = Path(target).expanduser()
    if not (folder / "model.bin").is_file():
        raise InputError(f"{folder} has no model.bin. Give a folder that CTranslate2's converter wrote.")
    card = read_card(folder)
    is_desk = card.get("name") == "desk"
    if is_desk and (options.source_language, options.language) != ("en", "nl"):
        raise InputError(
            f"{name} translates en into nl, not {options.source_language} into {options.language}. "
            "Choose another system or language."
        )
    settings = {"kind": "ct2"} | engine_settings(options)
    shortlist = options.fast and (folder / "vmap.txt").is_file()
    if options.fast:
        settings["shortlist"] = shortlist
    codec: Codec
    prefix, suffix = [], []
    if (folder / "tokenizer_config.json").exists() or (folder / "tokenizer.json").exists():
        from paradox.systems.tokenizer import Tokenizer

        codec = Tokenizer(name, folder, options)
        prefix, settings = codec.prefix, settings | codec.settings
    else:
        codec, _ = subwords.find([folder], _vocabulary(folder), options)
        settings["language"] = options.language
        # Marian reads an end mark, which its Hugging Face tokeniser would have added.
        if (folder / "source.spm").exists() and not _json(folder / "config.json").get("add_source_eos"):
            suffix = ["</s>"]

    small = (folder / "model.bin").stat().st_size < 2**25

    def start() -> Engine:
        model = translator(folder, options.device, options)
        batch = GPU_BATCH if small and model.device == "cuda" else BATCH
        how = {"max_batch_size": SHORTLIST_BATCH if shortlist else batch, "use_vmap": shortlist}
        longest = LONGEST_INPUT if card else LONGEST_INPUT // 2  # Marian has half the positions
        return engine(model, codec, options, prefix, suffix, longest, disable_unk=True, **how)

    unread = ["model.bin", "README.md"] if shortlist else ["model.bin", "README.md", "vmap.txt"]
    others = sorted(path for path in folder.iterdir() if path.is_file() and path.name not in unread)
    chunk = 4096 if small else 512
    return model_system(name, start, [folder / "model.bin"], others, options, settings, chunk, is_desk)


def engine_settings(options: Options) -> dict[str, Any]:
    """Name the library and the kind of number in which it computes, for run.json."""
    precision = "int8" if options.fast else "float32"
    return {"engine": f"ctranslate2 {metadata.version('ctranslate2')}", "precision": precision}


def engine(
    model: Any, codec: Codec, options: Options, prefix: Pieces, suffix: Pieces, longest_input: int, **how: Any
) -> Engine:
    """Make a translator's engine. Each output starts with `prefix`, and each input ends with `suffix`."""
    import ctranslate2

    if options.temperature:
        how |= {"sampling_topk": 0, "sampling_temperature": options.temperature}  # from all subwords

    def search(batches: list[Batch], beam: int, n: int) -> Iterator[list[Pieces]]:
        # A slow model gets few sentences at a time, and one batch of them would keep only one core busy.
        share = math.ceil(sum(len(inputs) for inputs, _ in batches) / model.num_translators)
        smaller = {}
        if not how.get("use_vmap"):  # a shortlist depends on its batch, and must not on the cores
            smaller = {"max_batch_size": min(share, how["max_batch_size"])}
        pending = [
            model.translate_batch(
                [pieces + suffix for pieces in inputs],
                target_prefix=[prefix] * len(inputs) if prefix else None,
                beam_size=beam,
                num_hypotheses=n,
                max_input_length=0,
                max_decoding_length=limit,
                asynchronous=True,
                **how | smaller,
            )
            for inputs, limit in batches
        ]
        return (result.result().hypotheses for results in pending for result in results)

    def score(pairs: list[tuple[Pieces, str]]) -> list[float]:
        sources = [pieces + suffix for pieces, _ in pairs]
        targets = [codec.encode_target(translation) for _, translation in pairs]
        results = model.score_batch(sources, targets, max_batch_size=BATCH, max_input_length=0)
        return [math.nan if "<unk>" in each.tokens else sum(each.log_probs) for each in results]

    return Engine(codec, search, score, ctranslate2.set_random_seed, longest_input, model.device)


def _vocabulary(folder: Path) -> set[str]:
    for path in (*folder.glob("source_vocabulary.*"), *folder.glob("shared_vocabulary.*")):
        return set(_json(path) if path.suffix == ".json" else read_lines(path))
    raise InputError(f"{folder} has no source or shared vocabulary. Give a translation model, whole.")


def _json(path: Path) -> Any:
    try:
        return json.loads(read_bytes(path))
    except ValueError as error:
        raise InputError(f"{path} is not JSON ({error}). Convert the model again.") from None


def translator(folder: Path, device: str, options: Options) -> Any:
    """Load a folder, on a GPU if the `device` is `auto` and one works."""
    if has_avx512():  # CTranslate2 uses them only when told to, and they save a seventh of the time
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
    import ctranslate2  # imports torch where it finds it, which scoring should not wait for

    if device == "auto" and ctranslate2.get_cuda_device_count():
        try:
            model = translator(folder, "cuda", options)
            model.translate_batch([["."]], max_decoding_length=1)  # CUDA's libraries load on first use
            return model
        except (RuntimeError, ValueError) as error:
            logger.warning("Translating on the CPU, since CTranslate2 cannot use the GPU: %s", error)
    device = "cpu" if device == "auto" else device
    # Several workers would each draw the same random numbers, and so give the same samples.
    workers = threads() if device == "cpu" and not options.temperature else 1
    precision = engine_settings(options)["precision"]
    return ctranslate2.Translator(
        str(folder), device, compute_type=precision, inter_threads=workers, intra_threads=1
    )


KIND = Kind(make, path_from)
