"""`paradox.encode`: the vectors that an encoder makes of sentences."""

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from paradox.errors import WHOLE, InputError, is_text, one_of, require_extra
from paradox.systems import MODELS, shipped
from paradox.systems.model import LONGEST_INPUT
from paradox.systems.network import Encoder
from paradox.systems.system import Options

BATCH = 64
POOLINGS = {"mean": lambda states: states.mean(0), "end mark": lambda states: states[-1]}


def encode(
    model: str,
    sentences: Iterable[str],
    pooling: str | None = "mean",
    *,
    untrained: bool = False,
    seed: int = 1,
) -> Any:
    """Return one vector for each sentence, as `fit_tpdn` and `tre` take them.

    Args:
        model: A shipped model such as `desk-large`, `ct2:DIR` for one that you trained with the desk recipe,
            or `hf:NAME`. Of an encoder-decoder, only the encoder is used.
        sentences: The sentences, as plain text.
        pooling: How the last layer's states become one vector: their `mean`, or the state of the `end mark`.
            With None, each sentence gives all its states, as an array (layers, subwords, width).
        untrained: Whether to give the same architecture random weights, as a control.
        seed: Chooses those weights.

    Returns:
        An array (sentences, width) or, without a pooling, a list of arrays.

    Example:
        >>> paradox.encode("desk-large", ["The dog sleeps.", "The cat eats."]).shape
        (2, 192)
    """
    texts = list(sentences) if isinstance(sentences, Iterable) and not isinstance(sentences, str) else []
    if not (texts and all(map(is_text, texts))):
        raise InputError("sentences must be a list of one or more sentences, none of them empty.")
    one_of(*POOLINGS).or_none().check(pooling=pooling)
    WHOLE.check(seed=seed)
    kind, _, target = str(model).partition(":")
    if kind == "hf":
        read = functools.partial(_hugging_face_states, *_hugging_face(target, seed if untrained else None))
    elif kind == "ct2" or model in shipped():
        encoder = Encoder.load(Path(target).expanduser() if target else MODELS / model)
        _check_length(max(len(encoder.pieces(text)) for text in texts), LONGEST_INPUT)
        read = functools.partial((encoder.untrained(seed) if untrained else encoder).states)
    else:
        raise InputError(f"Unknown encoder {model!r}. Give {', '.join(shipped())}, ct2:DIR or hf:NAME.")

    found, by_length = {}, sorted(set(texts), key=lambda text: (len(text), text))
    for start in range(0, len(by_length), BATCH):  # only the vectors of earlier batches stay in memory
        batch = by_length[start : start + BATCH]
        for text, states in zip(batch, read(batch), strict=True):
            found[text] = POOLINGS[pooling](states[-1]).copy() if pooling else states
    vectors = [found[text] for text in texts]
    return np.array(vectors) if pooling else vectors


@functools.lru_cache(1)
def _hugging_face(name: str, random_seed: int | None) -> tuple[Any, Any]:
    """Load a model's tokeniser and encoder. With a seed, the weights are random."""
    from paradox.systems import huggingface, tokenizer

    require_extra(f"hf:{name}", "hf", "transformers", "torch")
    import torch
    import transformers

    folder = huggingface.folder_of(name)
    splitter = tokenizer.load_tokenizer(folder)
    splitter.pad_token, splitter.padding_side = splitter.pad_token or splitter.eos_token, "right"
    network = huggingface.load_network("AutoModel", folder, Options(device="cpu"))
    if random_seed is not None:
        with torch.random.fork_rng([]):
            torch.manual_seed(random_seed)
            network = transformers.AutoModel.from_config(network.config).eval()
    return splitter, network.get_encoder() if network.config.is_encoder_decoder else network


def _hugging_face_states(splitter: Any, network: Any, texts: Sequence[str]) -> list[np.ndarray]:
    """Return (layers, subwords, width) for each text."""
    import torch

    batch = splitter(list(texts), padding=True, return_tensors="pt", verbose=False)
    ids, mask = batch["input_ids"], batch["attention_mask"]  # (sentences, subwords) each
    _check_length(ids.size(1), min(LONGEST_INPUT, splitter.model_max_length))
    with torch.no_grad():
        layers = network(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states[1:]
    states = torch.stack(layers, 1).numpy()  # (sentences, layers, subwords, width)
    return [own[:, :length] for own, length in zip(states, mask.sum(1).tolist(), strict=True)]


def _check_length(subwords: int, limit: int) -> None:
    if subwords > limit:
        raise InputError(f"A sentence has {subwords:,} subwords, and the limit is {limit}. Split it.")
