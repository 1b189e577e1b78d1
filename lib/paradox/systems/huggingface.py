"""A Hugging Face encoder-decoder or language model, from the hub or a folder. None of its own code is run."""

import dataclasses
import functools
import json
import math
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from paradox.cores import torch_device
from paradox.errors import InputError, ToolError, require_extra
from paradox.io.unwrapping import from_chat
from paradox.systems import converted, ct2, language_model, model
from paradox.systems.model import LONGEST_INPUT, Batch, Engine, Pieces, model_system
from paradox.systems.system import Kind, Options, System, path_from
from paradox.systems.tokenizer import Tokenizer

BATCH = 16
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
_WEIGHT_FILES = [
    name + end for name in ("model.safetensors", "pytorch_model.bin") for end in ("", ".index.json")
]
_OTHERS = ("*.json", "*.model", "*.spm", "*.txt", "*.jinja")


def make(name: str, target: str, options: Options, convert: bool = True) -> System:
    """Make the system `hf:target`, downloading it if it is no folder.

    With `convert`, an encoder-decoder runs in CTranslate2 where that can do the same as transformers.
    """
    require_extra(name, "hf", "transformers", "torch")
    folder = folder_of(target)
    weights = next(filter(None, (sorted(folder.glob(pattern)) for pattern in _WEIGHTS)), None)
    try:
        config = json.loads((folder / "config.json").read_bytes())
    except (OSError, ValueError):
        config = None
    if not (weights and isinstance(config, dict)):
        raise InputError(f"{target} lacks a config.json or weights. Give what save_pretrained wrote.")
    others = sorted({path for pattern in _OTHERS for path in folder.glob(pattern)})
    settings = {"kind": "hf", "engine": f"transformers {metadata.version('transformers')}"}
    if config.get("is_encoder_decoder", "decoder_start_token_id" in config):
        codec = Tokenizer(name, folder, options, config.get("task_specific_params"))
        settings |= codec.settings
        start = functools.partial(_start_encoder_decoder, folder, codec, options)
        original = functools.partial(_start_encoder_decoder, folder, codec, Options(device="cpu"))
        convert = convert and converted.can_run(folder, config, codec, options)
        if convert and (copy := converted.find_or_make(folder, [*weights, *others], codec, original)):
            settings |= ct2.engine_settings(options)
            start = functools.partial(converted.start, copy, codec, options, _longest_input(config))
        elif codec.starts_with_code:
            settings["decoder_start"] = codec.prefix[0]
    else:
        _check_generates(name, config)
        prompter = language_model.Prompter(name, folder, options)
        settings |= prompter.settings | {"precision": _precision(options)}
        start = functools.partial(_start_language_model, folder, prompter, options)
        if prompter.is_chat:
            system = model_system(name, start, weights, others, options, settings, 256)
            return dataclasses.replace(system, from_reply=from_chat)
    return model_system(name, start, weights, others, options, settings, 256)


def _check_generates(name: str, config: dict[str, Any]) -> None:
    """Refuse a network such as BERT or a classifier, which would write nonsense."""
    from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES as causal

    expected, found = causal.get(config.get("model_type")), config.get("architectures") or []
    if not expected or (found and expected not in found and "ConditionalGeneration" not in found[0]):
        kind = found[0] if found else config.get("model_type")
        raise InputError(
            f"{name} is a {kind}, which transformers cannot make write text. "
            "Give an encoder-decoder model, or a decoder-only language model."
        )


def folder_of(target: str) -> Path:
    """Return a model's folder. One that is named on the hub is downloaded."""
    import huggingface_hub.utils
    from huggingface_hub.errors import GatedRepoError, HFValidationError, RepositoryNotFoundError

    if Path(target).expanduser().is_dir():
        return Path(target).expanduser()
    if target.startswith(("/", ".", "~")) or target.count("/") > 1:
        raise InputError(f"There is no folder {target}. Give one, or a name on the hub such as owner/model.")
    if not sys.stderr.isatty():
        huggingface_hub.utils.disable_progress_bars()
    try:
        return _download(target)
    except GatedRepoError:
        raise InputError(
            f"{target} is gated. Ask for access on its page at Hugging Face, and log in with `hf auth login`."
        ) from None
    except Exception as error:  # the hub's client raises those of its HTTP library too
        kind = InputError if isinstance(error, RepositoryNotFoundError | HFValidationError) else ToolError
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise kind(
            f"Cannot get {target} from Hugging Face: {cause} Check the name, or give a folder."
        ) from None


def _download(repository: str) -> Path:
    """Fetch a model's files by name, as transformers does. Not every mirror of the hub can list them."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError
    from transformers import AutoTokenizer

    folder = Path(hf_hub_download(repository, "config.json")).parent
    fetch = functools.partial(hf_hub_download, repository, revision=folder.name)  # all of that one commit
    with suppress(ValueError):  # loading it from the folder will say what is wrong with it
        AutoTokenizer.from_pretrained(repository, revision=folder.name, trust_remote_code=False)
    with suppress(EntryNotFoundError):
        fetch("generation_config.json")
    for name in _WEIGHT_FILES:  # a repository often has two kinds, and one is enough
        with suppress(EntryNotFoundError):
            path = Path(fetch(name))
            if path.suffix == ".json":
                for shard in set(json.loads(path.read_bytes())["weight_map"].values()):
                    fetch(shard)
            return folder
    raise OSError("Its weights are not there, or could not be reached.")


def _precision(options: Options) -> str:
    """Return a language model's kind of number. An older GPU, such as Colab's T4, has no bfloat16."""
    import torch

    if not options.fast:
        return "float32"
    with suppress(RuntimeError):  # starting the model will say that the GPU does not work
        if torch_device(options.device) == "cuda" and not torch.cuda.is_bf16_supported(
            including_emulation=False
        ):
            return "float16"
    return "bfloat16"


def load_network(kind: str, folder: Path, options: Options, precision: str = "float32") -> Any:
    """Load a folder with the class of transformers that is named `kind`."""
    import transformers
    from safetensors import SafetensorError

    # Each weight goes straight to the GPU, since the whole model may not fit the main memory.
    placement = {"device_map": "cuda"} if torch_device(options.device) == "cuda" else {}
    try:
        network = getattr(transformers, kind).from_pretrained(
            folder, dtype=precision, trust_remote_code=False, **placement
        )
    except (SafetensorError, pickle.UnpicklingError) as error:
        cause = str(error).splitlines()[0][:100]
        raise InputError(f"The weights in {folder} are damaged, or hold pickled code: {cause}") from None
    return network.eval()


def _sampling(options: Options) -> dict[str, Any]:
    """Return what overrides a model's own sampling. A temperature is its only limit on the choice."""
    if options.temperature:
        return {"do_sample": True, "temperature": float(options.temperature), "top_k": 0, "top_p": 1.0}
    return {"do_sample": False}


def _start_language_model(folder: Path, prompter: language_model.Prompter, options: Options) -> Engine:
    network = load_network("AutoModelForCausalLM", folder, options, _precision(options))
    return language_model.engine(network, prompter, options, _sampling(options))


def _positions(config: dict[str, Any]) -> int:
    return config.get("max_position_embeddings") or 2 * LONGEST_INPUT + 32


def _longest_input(config: dict[str, Any]) -> int:
    """Return the most subwords of an input, so that there are positions left for its translation."""
    positions = _positions(config)
    return min(LONGEST_INPUT, max(positions // 2 - 16, positions // 4))


def _start_encoder_decoder(folder: Path, codec: Tokenizer, options: Options) -> Engine:
    import torch

    network, tokenizer = load_network("AutoModelForSeq2SeqLM", folder, options), codec.tokenizer
    config, device = network.config.to_dict(), network.device.type
    first, forced = network.generation_config.decoder_start_token_id, {}
    code = tokenizer.convert_tokens_to_ids(codec.prefix[0]) if codec.prefix else None
    if codec.starts_with_code:
        first, forced = code, {"decoder_start_token_id": code, "forced_bos_token_id": None}
    elif codec.prefix:
        forced = {"forced_bos_token_id": code}

    def search(batches: list[Batch], beam: int, n: int) -> Iterator[list[Pieces]]:
        for inputs, limit in model.in_smaller_batches(batches, BATCH):
            ids = [tokenizer.convert_tokens_to_ids(pieces) for pieces in inputs]
            rows = network.generate(
                **tokenizer.pad({"input_ids": ids}, return_tensors="pt").to(device),
                num_beams=beam,
                num_return_sequences=n,
                max_length=min(limit + 2, _positions(config)),
                **_sampling(options),
                **({"early_stopping": True} if beam > 1 else {}),  # as fairseq and CTranslate2 do
                **forced,
            ).tolist()
            found = [_pieces(tokenizer, row) for row in rows]
            yield from (found[index : index + n] for index in range(0, len(found), n))

    # OPUS-MT's <pad> is no part of the original model, and is never written.
    banned = [word[0] for word in network.generation_config.bad_words_ids or () if len(word) == 1]

    @model.pair_by_pair
    @torch.no_grad()
    def score(pieces: Pieces, translation: str) -> float:
        ids = [*codec.target_ids(translation), tokenizer.eos_token_id]
        if codec.starts_with_code:
            ids = ids[1:]
        if tokenizer.unk_token_id in ids:
            return math.nan
        given = torch.tensor([tokenizer.convert_tokens_to_ids(pieces)], device=device)
        written = torch.tensor([[first, *ids[:-1]]], device=device)
        logits = network(given, decoder_input_ids=written, use_cache=False).logits[0]  # (length, vocabulary)
        logits[:, banned] = -math.inf
        return float(logits.log_softmax(-1)[range(len(ids)), ids].sum())

    return Engine(codec, search, score, torch.manual_seed, _longest_input(config), device)


def _pieces(tokenizer: Any, ids: list[int]) -> Pieces:
    """Return the subwords of `ids`, without the start mark and the padding."""
    ends = (tokenizer.pad_token_id, tokenizer.eos_token_id)
    pieces = tokenizer.convert_ids_to_tokens([each for each in ids[1:] if each not in ends])
    return [piece for piece in pieces if piece]


def _located(target: str, folder: Path) -> str:
    """Return the folder of that name beside a table, if there is one, and else the name on the hub."""
    return path if Path(path := path_from(target, folder)).is_dir() else target


KIND = Kind(make, _located)
