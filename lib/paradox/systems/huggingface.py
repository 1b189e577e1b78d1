"""A Hugging Face sequence-to-sequence model, from the hub or a folder. None of its own code is run."""

import json
import pickle
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from paradox.errors import InputError, ToolError
from paradox.systems.model import LONGEST_INPUT, Batch, Engine, Pieces, model_system
from paradox.systems.system import Options, System
from paradox.systems.tokenizer import Tokenizer, require

BATCH = 16
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
_OTHERS = ("*.json", "*.model", "*.spm", "*.txt")


def make(name: str, target: str, options: Options) -> System:
    """Make the system `hf:target`, downloading it if it is no folder."""
    require(name, "transformers", "torch")
    folder = _folder(target)
    weights = next(filter(None, (sorted(folder.glob(pattern)) for pattern in _WEIGHTS)), None)
    try:
        config = json.loads((folder / "config.json").read_bytes())
    except (OSError, ValueError):
        config = None
    if not (weights and isinstance(config, dict)):
        raise InputError(f"{target} lacks a config.json or weights. Give what save_pretrained wrote.")
    if not (config.get("is_encoder_decoder", "decoder_start_token_id" in config)):
        raise InputError(
            f"{name} is no encoder-decoder model. Serve a chat model, and give it as openai:MODEL."
        )
    codec = Tokenizer(name, folder, options, config.get("task_specific_params"))
    others = sorted({path for pattern in _OTHERS for path in folder.glob(pattern)})
    settings = {"kind": "hf", "engine": f"transformers {metadata.version('transformers')}", **codec.settings}
    return model_system(name, lambda: _start(folder, codec, options), weights, others, options, settings, 256)


def _folder(target: str) -> Path:
    import huggingface_hub.utils

    if Path(target).expanduser().is_dir():
        return Path(target).expanduser()
    if target.startswith(("/", ".", "~")) or target.count("/") > 1:
        raise InputError(f"There is no folder {target}. Give one, or a name on the hub such as owner/model.")
    if not sys.stderr.isatty():
        huggingface_hub.utils.disable_progress_bars()
    try:
        for weights in _WEIGHTS:  # a repository often has both, and one is enough
            folder = Path(huggingface_hub.snapshot_download(target, allow_patterns=[weights, *_OTHERS]))
            if any(folder.glob(weights)):
                break
    except Exception as error:  # the hub's client raises those of its HTTP library too
        is_misnamed = type(error).__name__ in ("RepositoryNotFoundError", "HFValidationError")
        kind = InputError if is_misnamed else ToolError
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise kind(
            f"Cannot get {target} from Hugging Face: {cause} Check the name, or give a folder."
        ) from None
    return folder


def _start(folder: Path, codec: Tokenizer, options: Options) -> Engine:
    import transformers
    from safetensors import SafetensorError

    device = options.torch_device()
    try:
        network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, trust_remote_code=False)
    except (SafetensorError, pickle.UnpicklingError) as error:
        cause = str(error).splitlines()[0][:100]
        raise InputError(f"The weights in {folder} are damaged, or hold pickled code: {cause}") from None
    network = network.float().to(device).eval()
    tokenizer = codec.tokenizer
    positions = getattr(network.config, "max_position_embeddings", None) or 2 * LONGEST_INPUT + 32
    forced = {"forced_bos_token_id": tokenizer.convert_tokens_to_ids(codec.prefix[0])} if codec.prefix else {}

    def search(batches: list[Batch], beam: int, n: int) -> Iterator[list[Pieces]]:
        for inputs, limit in batches:
            for start in range(0, len(inputs), BATCH):
                ids = [tokenizer.convert_tokens_to_ids(pieces) for pieces in inputs[start : start + BATCH]]
                rows = network.generate(
                    **tokenizer.pad({"input_ids": ids}, return_tensors="pt").to(device),
                    num_beams=beam,
                    num_return_sequences=n,
                    do_sample=False,
                    max_length=min(limit + 2, positions),
                    **({"early_stopping": True} if beam > 1 else {}),  # as fairseq and CTranslate2 do
                    **forced,
                ).tolist()
                found = [_pieces(tokenizer, row) for row in rows]
                yield from (found[index : index + n] for index in range(0, len(found), n))

    room_for_output = max(positions // 2 - 16, positions // 4)
    return Engine(codec, search, min(LONGEST_INPUT, room_for_output), device)


def _pieces(tokenizer: Any, ids: list[int]) -> Pieces:
    """Return the subwords of `ids`, without the start mark and the padding."""
    ends = (tokenizer.pad_token_id, tokenizer.eos_token_id)
    pieces = tokenizer.convert_ids_to_tokens([each for each in ids[1:] if each not in ends])
    return [piece for piece in pieces if piece]
