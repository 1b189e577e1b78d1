"""A desk model in NumPy, which shows its states and takes any positions. It reads the model's own file."""

import dataclasses
import json
import struct
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import sentencepiece
from scipy.special import softmax

from paradox.errors import InputError
from paradox.io.files import read_bytes
from paradox.systems.model import max_output_length, read_card
from paradox.text.sentences import normalise

HEADS = 4
ROTARY_BASE = 1000  # sentences are short, so it is a tenth of the usual base
_IN_EACH_LAYER = "/ffn/linear_0/weight"
_FLOAT16 = 4  # CTranslate2's code for it
_Network = TypeVar("_Network", bound="Encoder")

# From the name of an attention layer to the keys and values that it has computed so far.
KeyValueCache = dict[str, list[np.ndarray]]  # each array is (sentences, subwords, width)
END = "</s>"  # which also starts the decoder


@dataclass(frozen=True)
class Encoder:
    """The weights of an encoder, with its vocabulary."""

    weights: dict[str, np.ndarray]
    splitter: sentencepiece.SentencePieceProcessor
    numbers: dict[str, int]  # the token id of each subword
    rotary: bool  # whether its positions are rotary, and not absolute
    window: int  # how far the encoder attends to each side, where 0 is no limit

    @classmethod
    def load(cls: type[_Network], folder: Path) -> _Network:
        """Read the encoder in a desk model's folder."""
        card = read_card(folder)
        is_desk = card.get("pre_norm", bool(card)) and not card.get("fairseq_options")
        if not (is_desk and (folder / "subwords.model").is_file() and (folder / "model.bin").is_file()):
            raise InputError(
                f"Only a Transformer of `paradox train --recipe desk` shows its states, not {folder}."
            )
        tensors = read_weights(folder / "model.bin", with_aliases=True)
        weights = {name: each.astype(np.float32) for name, each in tensors.items()}
        pieces = json.loads(read_bytes(folder / "shared_vocabulary.json"))
        splitter = sentencepiece.SentencePieceProcessor(model_file=str(folder / "subwords.model"))
        numbers = {piece: number for number, piece in enumerate(pieces)}
        return cls(weights, splitter, numbers, card.get("positions") == "rotary", card.get("window", 0))

    def untrained(self, seed: int = 1) -> "Encoder":
        """Return the same architecture, with random weights of the size at which a training starts."""
        random, weights = np.random.default_rng(seed), dict(self.weights)
        for name, each in self.weights.items():
            if name.endswith("weight"):
                spread = (1 / each.shape[1] if "embeddings" in name else 1 / sum(each.shape)) ** 0.5
                weights[name] = spread * random.standard_normal(each.shape, np.float32)
            elif name.endswith(("bias", "beta", "gamma")):
                weights[name] = np.ones_like(each) if name.endswith("gamma") else np.zeros_like(each)
        return dataclasses.replace(self, weights=weights)

    def pieces(self, sentence: str) -> list[str]:
        """Split a sentence into subwords, and add the end mark."""
        return [*self.splitter.encode(normalise(sentence), out_type=str), END]

    def states(self, sentences: Sequence[str]) -> list[np.ndarray]:
        """Return (layers, subwords, width) for each sentence, up to the encoder's output.

        Each is normalised, as it is for whatever reads it next.
        """
        by_length = defaultdict(list)
        found: dict[str, np.ndarray] = {}
        for sentence in dict.fromkeys(sentences):
            ids = self._token_ids(self.pieces(sentence))
            by_length[len(ids)].append((sentence, ids))
        for alike in by_length.values():
            texts, rows = zip(*alike, strict=True)
            found |= dict(zip(texts, self._run(np.array(rows), range(len(rows[0]))), strict=True))
        return [found[sentence] for sentence in sentences]

    def _token_ids(self, pieces: Sequence[str]) -> list[int]:
        return [self.numbers.get(piece, self.numbers["<unk>"]) for piece in pieces]

    def _run(self, token_ids: np.ndarray, positions: Sequence[int]) -> np.ndarray:
        """Encode `token_ids` (sentences, subwords) into states (sentences, layers, subwords, width)."""
        x, layers = self._embedded(token_ids, positions), []
        mask = _beyond(self.window, len(positions))
        for name in self._layers("encoder"):
            x = x + self._self_attention(f"{name}/self_attention", x, positions, mask, {})
            x = x + self._feed_forward(f"{name}/ffn", x)
            layers.append(_standardised(x))
        if self.window and not self.rotary:  # the export put a layer in front, which changes nothing
            del layers[0]
        return np.stack([*layers[:-1], self._norm("encoder", x)], 1)

    def _layers(self, side: str) -> list[str]:
        names = (name for name in self.weights if name.startswith(side) and name.endswith(_IN_EACH_LAYER))
        return [f"{side}/layer_{number}" for number in range(len(list(names)))]

    def _embedded(self, token_ids: np.ndarray, positions: Sequence[int]) -> np.ndarray:
        """Add each subword's vector to that of its position. Returns (sentences, subwords, width)."""
        embeddings = self.weights["decoder/embeddings/weight"]  # (vocabulary, width), shared by all
        encodings = self.weights["decoder/position_encodings/encodings"][list(positions)]
        return embeddings[token_ids] * embeddings.shape[1] ** 0.5 + encodings

    def _self_attention(
        self, name: str, x: np.ndarray, positions: Sequence[int], mask: np.ndarray, cache: KeyValueCache
    ) -> np.ndarray:
        """Let `x` (sentences, subwords, width) attend to itself, and to earlier subwords in the `cache`."""
        query, key, value = np.split(self._linear(f"{name}/linear_0", self._norm(name, x)), 3, axis=2)
        if self.rotary:
            query, key = rotate(query, positions), rotate(key, positions)
        if name in cache:
            key, value = np.hstack([cache[name][0], key]), np.hstack([cache[name][1], value])
        cache[name] = [key, value]
        return self._linear(f"{name}/linear_1", attention(query, key, value, mask))

    def _feed_forward(self, name: str, x: np.ndarray) -> np.ndarray:
        hidden = self._linear(f"{name}/linear_0", self._norm(name, x))
        return self._linear(f"{name}/linear_1", np.maximum(hidden, 0))

    def _linear(self, name: str, x: np.ndarray) -> np.ndarray:
        flat = x.reshape(-1, x.shape[-1]) @ self.weights[f"{name}/weight"].T + self.weights[f"{name}/bias"]
        return flat.reshape(*x.shape[:-1], -1)

    def _norm(self, name: str, x: np.ndarray) -> np.ndarray:
        gain, bias = self.weights[f"{name}/layer_norm/gamma"], self.weights[f"{name}/layer_norm/beta"]
        return _standardised(x) * gain + bias


def attention(
    query: np.ndarray, key: np.ndarray, value: np.ndarray, mask: np.ndarray | float = 0
) -> np.ndarray:
    """Apply multi-head attention. Each is (sentences, subwords, width), and `mask` is added to the scores."""
    q, k, v = (each.reshape(*each.shape[:2], HEADS, -1).swapaxes(1, 2) for each in (query, key, value))
    scores = q @ k.swapaxes(2, 3) / k.shape[3] ** 0.5  # (sentences, heads, queries, keys)
    attended = softmax(scores + mask, axis=3) @ v  # (sentences, heads, queries, head width)
    return attended.swapaxes(1, 2).reshape(query.shape)


def rotate(vectors: np.ndarray, positions: Sequence[int]) -> np.ndarray:
    """Give `vectors` (sentences, subwords, width) rotary positions: turn each two numbers by an angle."""
    head_width = vectors.shape[2] // HEADS
    frequencies = ROTARY_BASE ** (-np.arange(0, head_width, 2) / head_width)
    angles = np.outer(positions, np.tile(frequencies, HEADS))  # (subwords, width / 2)
    points = np.ascontiguousarray(vectors, np.float32).view(np.complex64)  # (sentences, subwords, width / 2)
    return (points * np.exp(1j * angles).astype(np.complex64)).view(np.float32)


def _beyond(reach: int, length: int) -> np.ndarray:
    """Return a mask (queries, keys) that hides what is over `reach` subwords away. 0 is no limit."""
    distances = abs(np.subtract.outer(range(length), range(length)))
    return np.where(distances > (reach or length), -np.inf, 0).astype(np.float32)


def _standardised(x: np.ndarray) -> np.ndarray:
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)


def read_weights(path: Path, with_aliases: bool = False) -> dict[str, np.ndarray]:
    """Read the float16 tensors of a CTranslate2 model.bin in binary version 6.

    The file stores equal tensors once, and lists their other names as aliases.
    """
    with path.open("rb") as file:

        def unpack(layout: str) -> tuple[int, ...]:
            return struct.unpack(f"<{layout}", file.read(struct.calcsize(f"<{layout}")))

        def text() -> str:
            return file.read(unpack("H")[0])[:-1].decode()

        unpack("I"), text(), unpack("I")
        tensors = {}
        for _ in range(unpack("I")[0]):
            name, shape = text(), unpack(f"{unpack('B')[0]}I")
            kind, size = unpack("BI")
            data = file.read(size)
            if kind == _FLOAT16:
                tensors[name] = np.frombuffer(data, np.float16).reshape(shape)
        if with_aliases:
            aliases = {text(): text() for _ in range(unpack("I")[0])}
            tensors |= {alias: tensors[name] for alias, name in aliases.items() if name in tensors}
    return tensors


class EncoderDecoder(Encoder):
    """A desk model's encoder, and its decoder."""

    def greedy(
        self,
        source: Sequence[str],
        source_positions: Sequence[int] | None = None,
        prefix: Sequence[str] = (),
        prefix_positions: Sequence[int] | None = None,
    ) -> list[str]:
        """Return the subwords that follow a `prefix` of the translation, taking the likeliest each time.

        `source` is what `pieces` gives. Positions count from 0, and new subwords take the next ones.
        """
        memory = self._run(np.array([self._token_ids(source)]), source_positions or range(len(source)))[:, -1]
        token_ids, subwords = self._token_ids([END, *prefix]), list(self.numbers)
        new_positions = [0, *(each + 1 for each in prefix_positions or range(len(prefix)))]
        cache = {  # The source's keys and values are the same at every step.
            name: np.split(self._linear(f"{name}/linear_1", memory), 2, axis=2)
            for name in (f"{layer}/attention" for layer in self._layers("decoder"))
        }
        while len(token_ids) <= max_output_length(len(source) - 1):
            scores = self._next_scores(token_ids, new_positions, cache)  # (vocabulary,)
            scores[self.numbers["<unk>"]] = -np.inf  # as in every other translation of a desk model
            best = int(scores.argmax())
            if subwords[best] == END:
                break
            token_ids.append(best)
            new_positions = [new_positions[-1] + 1]
        return [subwords[each] for each in token_ids[1 + len(prefix) :]]

    def text(self, pieces: Sequence[str]) -> str:
        """Join subwords into text."""
        return str(self.splitter.decode(list(pieces)))

    def _next_scores(
        self, token_ids: list[int], new_positions: Sequence[int], cache: KeyValueCache
    ) -> np.ndarray:
        """Score each subword as the next after `token_ids`.

        Only the last tokens, which stand at `new_positions`, go through the decoder. The `cache` holds the
        keys and values of the earlier tokens and of the source, and gains those of the new tokens.
        """
        new = len(new_positions)
        x = self._embedded(np.array([token_ids[-new:]]), new_positions)  # (1, new, width)
        hides_later_subwords = np.triu(np.full((len(token_ids),) * 2, -np.inf, np.float32), 1)
        mask = (hides_later_subwords + _beyond(2 * self.window, len(token_ids)))[-new:]  # (new, tokens)
        for name in self._layers("decoder"):
            x = x + self._self_attention(f"{name}/self_attention", x, new_positions, mask, cache)
            query = self._linear(f"{name}/attention/linear_0", self._norm(f"{name}/attention", x))
            key, value = cache[f"{name}/attention"]
            x = x + self._linear(f"{name}/attention/linear_2", attention(query, key, value))
            x = x + self._feed_forward(f"{name}/ffn", x)
        return self.weights["decoder/embeddings/weight"] @ self._norm("decoder", x)[0, -1]  # (vocabulary,)
