"""What every kind of translation system looks like to the rest of the package."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from paradox.errors import (
    DEVICES,
    FROM_ZERO,
    POSITIVE,
    TEXT,
    WHOLE,
    ToolError,
    Values,
    between,
    is_text,
)
from paradox.io.encodings import NO_TEXT
from paradox.io.files import LONGEST_LINE

MOST_WORKERS = 512  # each holds a connection, and a process may often open only 1,024 files
_PROMPTS = Values("text with {} where the sentence goes", lambda value: is_text(value) and "{}" in value)
# What a text file could not give back: a zero, a surrogate, or the escape with which a shift begins.
_NO_CHARACTER = re.compile(f"[\ud800-\udfff]|(?={NO_TEXT.pattern}).")


@dataclass(frozen=True)
class Options:
    """How to run a system. Each kind reads those that apply to it."""

    language: str = "nl"
    beam: int = 5
    device: str = "auto"
    prompt: str | None = None  # with {} for the sentence
    trust_checkpoint: bool = False
    fast: bool = False
    system_prompt: str | None = None
    examples: tuple[tuple[str, str], ...] = ()  # each an English sentence and its translation
    temperature: float = 0  # above 0, the words are sampled
    max_tokens: int | None = None
    workers: int = 4  # requests in flight
    timeout: int | None = None  # seconds, in place of the kind's own limit
    source_language: str = "en"
    seed: int | None = None  # makes sampling repeatable

    def __post_init__(self) -> None:
        POSITIVE.check(beam=self.beam)
        POSITIVE.or_none().check(max_tokens=self.max_tokens, timeout=self.timeout)
        between(1, MOST_WORKERS).check(workers=self.workers)
        WHOLE.or_none().check(seed=self.seed)
        DEVICES.check(device=self.device)
        _PROMPTS.or_none().check(prompt=self.prompt)
        TEXT.or_none().check(system_prompt=self.system_prompt)
        FROM_ZERO.check(temperature=self.temperature)

    def prompt_settings(self) -> dict[str, Any]:
        """Return the system prompt and the examples for a signature, if they were given."""
        settings = {"system_prompt": self.system_prompt, "examples": [list(pair) for pair in self.examples]}
        return {name: value for name, value in settings.items() if value}

    def decoding_settings(self) -> dict[str, Any]:
        """Return the temperature, its seed and the limit on tokens for a signature, if they were given."""
        settings = {"temperature": float(self.temperature), "max_tokens": int(self.max_tokens or 0)}
        seeded = {"sampling_seed": int(self.seed)} if self.temperature and self.seed is not None else {}
        return {name: value for name, value in settings.items() if value} | seeded


@dataclass(frozen=True)
class Caching:
    """How a system's translations are kept. It is asked for them in chunks, and each is stored when done."""

    least: int = 4  # sentences in a chunk, whose size is a multiple of this
    most: int = 5000
    always_in_chunks: bool = False  # also where nothing is kept, to show progress
    restarts: bool = False  # for each chunk, so that one that starts slowly needs longer ones
    samples: bool = False  # so that two rows of a runs table are two samples, each under its name
    identity: list[Any] | None = field(default=None, repr=False)  # where its settings do not show all


@dataclass(frozen=True)
class System:
    """Anything that translates, from `load_system`.

    Attributes:
        name: What it is called in every result.
        settings: All that its output depends on, as in run.json.
        alternatives: `alternatives(sentences, n)` gives a model's `n` best translations of each sentence, the
            best first. It is None for a system that is no model.
        log_probabilities: `log_probabilities(pairs)` gives a model's log-probability, in nats, of each
            (sentence, translation). That is NaN where the model cannot write the translation.
    """

    name: str
    function: Callable[[list[str]], Sequence[str]]
    settings: dict[str, Any]  # for the signature of a run
    desk_trained: bool = False  # on the desk corpus, which holds most of the paper's natural items
    caching: Caching = Caching()
    alternatives: Callable[[list[str], int], list[list[str]]] | None = None
    model: Callable[[list[str]], Sequence[str]] | None = None  # the function that `settings` determine
    observed: dict[str, Any] = field(default_factory=dict)  # what running it showed, such as the device
    log_probabilities: Callable[[Sequence[tuple[str, str]]], list[float]] | None = None
    can_repeat: bool = True  # False for stored output, whose noise floor cannot be measured
    from_reply: Callable[[str, str], str] = lambda reply, source: reply  # the translation in a chat's reply
    row: dict[str, Any] = field(default_factory=dict)  # its columns in a runs table, such as group and seed

    @property
    def is_model(self) -> bool:
        """Whether `settings` determine the output. They do not once someone has replaced the `function`."""
        return self.function == self.model

    def translate(self, sentences: Sequence[str]) -> list[str]:
        """Return one translation a sentence, in order, or raise a `ToolError`."""
        return list(map(self.from_reply, self.replies(sentences), sentences))

    def replies(self, sentences: Sequence[str]) -> list[str]:
        """Return all that the system put out for each sentence, which is what the cache keeps."""
        if not sentences:
            return []
        output = self.function(list(sentences))
        if isinstance(output, str) or not isinstance(output, Iterable):
            raise ToolError(
                f"{self.name} returned a {type(output).__name__}. It must return a list of strings."
            )
        translations = list(output)
        if len(translations) != len(sentences):
            raise ToolError(
                f"{self.name} returned {len(translations)} translations for {len(sentences)} sentences. "
                "It must return one for each, an empty one if need be, and nothing else."
            )
        for number, translation in enumerate(translations, 1):
            if not isinstance(translation, str):
                raise ToolError(f"{self.name} returned {translation!r} for sentence {number}, not a string.")
            if len(translation) > LONGEST_LINE:
                raise ToolError(
                    f"{self.name} returned over {LONGEST_LINE:,} characters for sentence {number}."
                )
        return [text if text.isprintable() else _NO_CHARACTER.sub("\ufffd", text) for text in translations]


@dataclass(frozen=True)
class Kind:
    """What a module declares, as `KIND`, to run the systems that are named PREFIX:TARGET.

    The system that it makes says the rest: the options that it takes are in its `settings`, and how it is
    cached is its `caching`.
    """

    make: Callable[[str, str, Options], System]  # from the whole name, and the target
    located: Callable[[str, Path], str] = lambda target, _: target  # for a table that lies in that folder
    shown: Callable[[str], str] = str  # what of a target is safe to write


def path_from(target: str, folder: Path) -> str:
    """Start a relative path from a table's folder, so that a folder of runs can be moved."""
    return str(folder / Path(target).expanduser())


class Notices:
    """Gives each of a system's warnings once."""

    def __init__(self, name: str, logger: str) -> None:
        self.name, self.logger = name, logger
        self.given: set[str] = set()

    def warn(self, message: str, example: str = "", logger: str = "") -> None:
        """Log `message` and its `example`, unless that message was given before."""
        if message not in self.given:
            self.given.add(message)
            logging.getLogger(logger or self.logger).warning("%s: %s%s", self.name, message, example)


def replay(name: str, translations: Mapping[str, str], kind: str = "recorded") -> System:
    """Return a system that gives stored `translations`."""
    return System(
        name, lambda lines: [translations[line] for line in lines], {"kind": kind}, can_repeat=False
    )
