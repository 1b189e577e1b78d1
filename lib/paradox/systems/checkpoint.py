"""A fairseq checkpoint of any translation architecture, run by fairseq itself."""

import ast
import functools
import importlib.util
import json
import math
import os
import pickle
import warnings
from argparse import Namespace
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from paradox.cores import torch_device
from paradox.errors import InputError, ToolError
from paradox.io.files import read_lines
from paradox.systems import model, subwords
from paradox.systems.model import LONGEST_INPUT, Batch, Codec, Engine, Pieces, model_system, read_card
from paradox.systems.system import Kind, Options, System, path_from

BATCH = 64
_TRUST = "If you trust whoever made it, pass --trust-checkpoint."


def fairseq_available() -> bool:
    """Whether fairseq is installed, with the packages that it imports."""
    return all(map(importlib.util.find_spec, ("fairseq", "torch", "hydra", "omegaconf", "bitarray")))


def require_fairseq(purpose: str) -> None:
    """Stop unless fairseq is installed, and say how to install it."""
    if not fairseq_available():
        raise ToolError(
            f"{purpose} needs fairseq, which is not installed. Run these two commands:\n"
            f"  pip install 'paradox-mt[book,train] @ {_address()}'\n"
            "  pip install --no-deps fairseq==0.12.2"
        )


def _address() -> str:
    """Return the address from which pip installed this package, as it recorded it (PEP 610)."""
    origin = json.loads(metadata.distribution("paradox-mt").read_text("direct_url.json") or "{}")
    return ("git+" if "vcs_info" in origin else "") + origin.get("url", "ADDRESS")


def make(name: str, target: str, options: Options) -> System:
    """Make the system `fairseq:target`, with the dictionaries and subwords that lie near it."""
    require_fairseq(name)
    members = [target] if Path(target).expanduser().exists() else target.split(os.pathsep)  # an ensemble
    path, *others = (_file(Path(member).expanduser()) for member in members)
    task = _settings(_state(path, options.trust_checkpoint), "task")
    # Beside the checkpoint, where it was trained, or where `paradox train` would have put the data.
    trained_on = [Path(part) for part in str(task.get("data") or "").split(":")[:1] if part]
    folders = [path.parent, *trained_on, *(above / "data" for above in path.resolve().parents[1:3])]
    dictionaries = _dictionaries(folders, task.get("source_lang"), task.get("target_lang"))
    source, target = (path.name.split(".")[1] for path in dictionaries)
    wanted = options.source_language, options.language
    for has, code in zip((source, target), wanted, strict=True):
        if len(has) == len(code) == 2 and has != code:
            raise InputError(
                f"{name} translates from {source} into {target}, not from {' into '.join(wanted)}. "
                "Set --language or --source-language."
            )
    vocabulary = {line.rpartition(" ")[0] for line in read_lines(dictionaries[0])}
    codec, splitters = subwords.find([path.parent, dictionaries[0].parent, *folders], vocabulary, options)
    settings = {
        "kind": "fairseq",
        "engine": f"fairseq {metadata.version('fairseq')}",
        "language": options.language,
    }
    start = functools.partial(_start, [path, *others], dictionaries, codec, options)
    home = path.resolve().parent
    desk = read_card(home.parent if home.name == "checkpoints" else home).get("name") == "desk"
    files = [*dictionaries, *splitters]
    return model_system(name, start, [path, *others], files, options, settings, 1024, desk)


def _file(path: Path) -> Path:
    if path.is_dir():
        found = list(path.glob("checkpoint_best.pt")) or list(path.glob("*.pt"))
        if len(found) != 1:
            raise InputError(
                f"{path} has {len(found)} .pt files and no checkpoint_best.pt. Name a checkpoint."
            )
        return found[0]
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give a fairseq checkpoint, or its folder.")
    return path


def _dictionaries(folders: list[Path], source: str | None, target: str | None) -> list[Path]:
    for folder in folders:
        pair = [folder / f"dict.{code}.txt" for code in (source, target)]
        if not (source and target):  # fairseq-train inferred them from the names of the data files
            pair = sorted(folder.glob("dict.*.txt"), key=lambda path: not path.name.startswith("dict.en"))
        if len(pair) == 2 and all(path.is_file() for path in pair):
            return pair
    raise InputError(
        f"Put the model's dict.{source or 'en'}.txt and dict.{target or 'XX'}.txt in {folders[0]}."
    )


def _state(path: Path, trusted: bool) -> dict[str, Any]:
    """Load a checkpoint. Unless it is `trusted`, one that could run code is refused."""
    import torch

    torch.serialization.add_safe_globals([Namespace])
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            state = torch.load(path, map_location="cpu", weights_only=not trusted)
    except Exception as error:  # a damaged pickle can raise anything
        if not trusted and isinstance(error, pickle.UnpicklingError) and "GLOBAL" in str(error):
            raise InputError(
                f"{path} holds pickled objects, and loading those can run code. {_TRUST}"
            ) from None
        raise InputError(f"{path} is no checkpoint, or a damaged one ({type(error).__name__}).") from None
    if not (isinstance(state, dict) and "model" in state and (state.get("cfg") or state.get("args"))):
        raise InputError(f"{path} has no fairseq settings. Give a checkpoint that fairseq-train saved.")
    if not trusted and (code := next(_code(_settings(state, "model")), None)):
        raise InputError(f"{path} has the setting {code[:80]!r}, which fairseq might run as code. {_TRUST}")
    return state


def _settings(state: dict[str, Any], part: str) -> Mapping[str, Any]:
    settings = state.get("args") or state["cfg"].get(part) or {}
    return vars(settings) if isinstance(settings, Namespace) else settings


def _code(value: object) -> Iterator[str]:
    """Yield the settings that would run as code. fairseq passes some, such as layer sizes, to eval."""
    if isinstance(value, Namespace | Mapping | list | tuple):
        inner = vars(value) if isinstance(value, Namespace) else value
        for each in inner.values() if isinstance(inner, Mapping) else inner:
            yield from _code(each)
    elif isinstance(value, str | bytes):
        text = value if isinstance(value, str) else value.decode(errors="replace")
        try:
            nodes = list(ast.walk(ast.parse(value.lstrip(), mode="eval")))
        except (SyntaxError, ValueError):
            nodes = []
        runs = any(isinstance(node, ast.Call | ast.comprehension | ast.Lambda) for node in nodes)
        if runs or "${oc" in text:
            yield text


def _start(paths: list[Path], dictionaries: list[Path], codec: Codec, options: Options) -> Engine:
    import paradox.fairseq_shim  # noqa: F401

    import torch
    from fairseq.data import Dictionary
    from fairseq.data.data_utils import collate_tokens
    from fairseq.search import Sampling
    from fairseq.sequence_generator import SequenceGenerator

    from paradox.systems import transformer  # noqa: F401  (registers with fairseq)

    device = torch_device(options.device)
    source, target = (Dictionary.load(str(each)) for each in dictionaries)
    networks = []
    for path in paths:
        state = _state(path, options.trust_checkpoint)
        networks.append(_network(path, state, source, target, dictionaries[0]).float().to(device).eval())
    left = bool(_settings(state, "task").get("left_pad_source", True))
    sampling = {"search_strategy": Sampling(target), "temperature": options.temperature}
    decoding = {"unk_penalty": 1e4, **(sampling if options.temperature else {})}

    def source_ids(pieces: Pieces) -> torch.Tensor:
        return torch.tensor([*map(source.index, pieces), source.eos()])

    def search(batches: list[Batch], beam: int, n: int) -> Iterator[list[Pieces]]:
        for inputs, limit in model.in_smaller_batches(batches, BATCH):
            generator = SequenceGenerator(networks, target, beam_size=beam, max_len_b=limit, **decoding)
            rows = [source_ids(pieces) for pieces in inputs]
            given = {
                "src_tokens": collate_tokens(rows, source.pad(), source.eos(), left_pad=left).to(device),
                "src_lengths": torch.tensor([len(row) for row in rows], device=device),
            }
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                found = generator.generate(networks, {"net_input": given})
            for hypotheses in found:
                yield [[target[i] for i in each["tokens"].tolist()[:-1]] for each in hypotheses[:n]]

    @model.pair_by_pair
    @torch.no_grad()
    def score(pieces: Pieces, translation: str) -> float:
        ids = [*map(target.index, codec.encode_target(translation)), target.eos()]
        if target.unk() in ids:
            return math.nan
        given = source_ids(pieces)[None].to(device)  # (1, source length)
        written = torch.tensor([[target.eos(), *ids[:-1]]], device=device)  # (1, target length)
        lengths = torch.tensor([given.size(1)], device=device)
        by_network = [each.get_normalized_probs(each(given, lengths, written), False)[0] for each in networks]
        return float(torch.stack(by_network).mean(0)[range(len(ids)), ids].log().sum())

    room_for_output = min(min(network.max_positions()) for network in networks) // 2 - 16
    return Engine(codec, search, score, torch.manual_seed, min(LONGEST_INPUT, room_for_output), device)


def _network(path: Path, state: dict[str, Any], source: Any, target: Any, dictionary: Path) -> Any:
    """Build a checkpoint's model alone. Its own task, tokeniser and user module are left alone."""
    from fairseq import models

    settings = Namespace(**_settings(state, "model"))
    settings.encoder_embed_path = settings.decoder_embed_path = None
    architecture = getattr(settings, "arch", None) or getattr(settings, "_name", None)
    if architecture not in models.ARCH_MODEL_REGISTRY:
        raise InputError(
            f"{path} has the architecture {architecture!r}, which fairseq lacks. Use cmd:COMMAND."
        )
    task = Namespace(source_dictionary=source, target_dictionary=target, src_dict=source, tgt_dict=target)
    network = models.ARCH_MODEL_REGISTRY[architecture].build_model(settings, task)
    try:
        network.load_state_dict(state["model"])
    except RuntimeError as error:
        cause = " ".join(str(error).split())[:250]
        raise InputError(f"{path} does not fit {dictionary}. Give its own dictionaries. {cause}") from None
    return network


KIND = Kind(make, path_from)
