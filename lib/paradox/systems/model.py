"""What all models share: a hash of their files, lazy loading, long inputs, and batches of one length."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, Protocol

from tqdm import tqdm

from paradox.errors import InputError, ToolError
from paradox.io.files import hash_files, read_json
from paradox.systems.system import Caching, Notices, Options, System
from paradox.text import sentences as sentence_ends
from paradox.text.sentences import normalise

Pieces = list[str]  # the subwords of a sentence
_Part = tuple[str, ...]
_Draw = tuple[_Part, int]  # an input, and the number of its sample
Batch = tuple[list[Pieces], int]  # inputs, and the most pieces that their translations may have
Search = Callable[[list[Batch], int, int], Iterator[list[Pieces]]]
Score = Callable[[list[tuple[Pieces, str]]], list[float]]  # log-probabilities of translations, end included

DECODING = 1  # raise it with any change that alters a model's output, so that the cache forgets
CARD_FORMAT = 2  # of training.json, which a run and its models hold. Format 1 lacks the later settings
LONGEST_INPUT = 496  # subwords: twice this and a margin fits the usual 1,024 positions
_BUCKET = 4
RUN_ON = f"{__name__}.run_on"  # the logger of that one warning


class Codec(Protocol):
    """Splits a sentence into subwords, and joins a translation's."""

    def encode(self, sentence: str) -> Pieces: ...

    def encode_target(self, translation: str) -> Pieces: ...

    def decode(self, pieces: Pieces) -> str: ...


def read_card(folder: Path) -> dict[str, Any]:
    """Return the settings with which `paradox train` made a run or a model. Another folder has none."""
    return read_json(folder / "training.json", CARD_FORMAT) if (folder / "training.json").is_file() else {}


def max_output_length(input_length: int) -> int:
    """Return the most subwords that a translation may have: twice the input's, rounded up, and a margin.

    It follows from the sentence alone, or a translation would depend on which others are in its batch.
    """
    return 2 * math.ceil(input_length / _BUCKET) * _BUCKET + 10


@dataclass(frozen=True)
class Engine:
    """A loaded model. `search(batches, beam, n)` yields the n best translations of each input."""

    codec: Codec
    search: Search
    score: Score
    set_seed: Callable[[int], object]  # of its library's sampling
    longest_input: int = LONGEST_INPUT
    device: str = "cpu"
    longest_output: Callable[[int], int] = max_output_length  # for an input of that many subwords


def in_smaller_batches(batches: list[Batch], size: int) -> Iterator[Batch]:
    """Split the `batches`, so that none has more than `size` inputs."""
    for inputs, limit in batches:
        for start in range(0, len(inputs), size):
            yield inputs[start : start + size], limit


def pair_by_pair(log_probability: Callable[[Pieces, str], float]) -> Score:
    """Make an engine's `score` from a function that scores one translation."""
    return lambda pairs: [log_probability(*pair) for pair in pairs]


def model_system(
    name: str,
    start: Callable[[], Engine],
    weights: Sequence[Path],
    others: Sequence[Path],
    options: Options,
    settings: dict[str, Any],
    chunk: int,
    desk_trained: bool = False,
) -> System:
    """Make a system that calls `start` on first use. Its output depends on `weights` and `others`."""
    runner = _Runner(name, start, [*weights, *others], options)
    settings = settings | {
        "weights_sha256": hash_files(weights),
        "other_files_sha256": hash_files(others),
        "precision": settings.get("precision", "float32"),  # int8 changes a third of a desk model's outputs
        "beam": int(options.beam),
        "device": options.device,
        "decoding": DECODING,
    }
    settings |= options.decoding_settings()
    # With a shortlist or a seed the output depends on the chunks, which then must not follow the clock.
    least = chunk if settings.get("shortlist") or "sampling_seed" in settings else Caching.least
    caching = Caching(least, chunk, always_in_chunks=True, samples=bool(options.temperature))
    more: dict[str, Any] = {"observed": runner.observed, "log_probabilities": runner.log_probabilities}
    return System(name, runner.best, settings, desk_trained, caching, runner.several, runner.best, **more)


class _Runner:
    # One engine at a time, since a runs table can list more than memory holds.
    _loaded: tuple[object, Engine] | None = None

    def __init__(self, name: str, start: Callable[[], Engine], files: list[Path], options: Options) -> None:
        self.name, self.start, self.files, self.options = name, start, files, options
        self.stamps = self._stamps()
        self.observed = {"device": "none, as all came from the cache"}
        self.notices, self.seeds = Notices(name, __name__), Random(options.seed)

    def best(self, sentences: list[str]) -> list[str]:
        return [each[0] for each in self.several(sentences, 1)]

    def several(self, sentences: list[str], n: int) -> list[list[str]]:
        with self._explaining_failure():
            engine = self._engine()
            split = {sentence: list(_parts(engine, normalise(sentence))) for sentence in set(sentences)}
            if any(len(each) > 1 for each in split.values()):
                self.notices.warn(f"a line of over {engine.longest_input} subwords is translated in parts.")
            # A repeated sentence is translated once, unless each time is a new sample.
            draws = range(len(sentences)) if self.options.temperature else [0] * len(sentences)
            inputs = [
                [(part, draw) for part in split[each]] for each, draw in zip(sentences, draws, strict=True)
            ]
            outputs = self._search(engine, [part for parts in inputs for part in parts], n)
        return [
            [" ".join(texts) for texts in zip(*map(outputs.get, parts), strict=False)] or [""]
            for parts in inputs
        ]

    def log_probabilities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        with self._explaining_failure():
            engine = self._engine()
            inputs = {sentence: engine.codec.encode(normalise(sentence)) for sentence in dict(pairs)}
            whole = [
                pair for pair in dict.fromkeys(pairs) if 0 < len(inputs[pair[0]]) <= engine.longest_input
            ]
            scores = engine.score([(inputs[sentence], text) for sentence, text in whole]) if whole else []
        found = dict(zip(whole, scores, strict=True))
        return [found.get(pair, math.nan) for pair in pairs]

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except (InputError, ToolError):
            raise
        except (RuntimeError, ValueError, OSError, IndexError) as error:
            cause = " ".join(str(error).split())[:400]
            advice = " Try --fast, a smaller --beam, or --device cpu." if "out of memory" in cause else ""
            raise ToolError(f"{self.name} failed on device {self.options.device}: {cause}{advice}") from None

    def _search(self, engine: Engine, inputs: list[_Draw], n: int) -> dict[_Draw, list[str]]:
        buckets = defaultdict(list)
        for each in sorted(dict.fromkeys(inputs), key=lambda each: -len(each[0])):  # as an LSTM wants them
            buckets[self.options.max_tokens or engine.longest_output(len(each[0]))].append(each)
        limits = sorted(buckets, reverse=True)
        batches = [([list(pieces) for pieces, _ in buckets[limit]], limit) for limit in limits]
        asked = [(each, limit) for limit in limits for each in buckets[limit]]
        found = engine.search(batches, max(self.options.beam, n), n)
        bar = tqdm(found, total=len(asked), unit="sentence", disable=None, leave=False, delay=5)
        outputs = {}
        for (each, limit), hypotheses in zip(asked, bar, strict=True):
            if len(hypotheses[0]) >= limit:
                end = "max_tokens" if self.options.max_tokens else "over twice their source's length"
                self.notices.warn(f"some translations run on to {end}, and are cut there.", logger=RUN_ON)
            outputs[each] = [engine.codec.decode(hypothesis) for hypothesis in hypotheses]
        return outputs

    def _engine(self) -> Engine:
        if _Runner._loaded is None or _Runner._loaded[0] is not self:
            _Runner._loaded = None
            engine = self.start()
            if self._stamps() != self.stamps:
                raise ToolError(f"The files of {self.name} have changed since it was chosen. Run it again.")
            if self.options.temperature:
                engine.set_seed(self.seeds.getrandbits(31))
            _Runner._loaded, self.observed["device"] = (self, engine), engine.device
        return _Runner._loaded[1]

    def _stamps(self) -> list[tuple[int, int]]:
        return [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, self.files)]


def _parts(engine: Engine, text: str) -> Iterator[_Part]:
    """Yield the input whole or, where too long, halved between sentences or words.

    An empty one has no parts.
    """
    if not text:
        return
    pieces = engine.codec.encode(text)
    if len(pieces) <= engine.longest_input:
        yield from [tuple(pieces)] if pieces else []
        return
    if len(text) == 1:
        raise InputError(f"The prompt alone is longer than the model's {engine.longest_input} subwords.")
    middle = len(text) // 2
    spaces = [place + 1 for place, letter in enumerate(text[:-1]) if letter == " "]
    for ends in (sentence_ends.breaks(text), spaces, range(1, len(text))):
        if cuts := [end for end in ends if abs(end - middle) <= middle / 2]:
            break
    cut = min(cuts, key=lambda at: abs(at - middle))
    yield from _parts(engine, text[:cut].strip())
    yield from _parts(engine, text[cut:].strip())
