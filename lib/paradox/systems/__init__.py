"""Turn sentences into translations."""

import importlib
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from paradox.errors import InputError
from paradox.io.secrets import shown_command
from paradox.systems import ct2
from paradox.systems.language_model import Examples, example_pairs
from paradox.systems.system import Kind, Options, System

MODELS = Path(__file__).with_name("models")
SystemLike = str | System | Callable[[list[str]], Sequence[str]]

# How a system is named, and the module whose `KIND` runs it. A module is imported when it is needed.
_KINDS = {
    "fairseq:PATH": "checkpoint",
    "ct2:DIR": "ct2",
    "hf:NAME_OR_DIR": "huggingface",
    "openai:MODEL": "endpoint",
    "cmd:COMMAND": "command",
    "published:NAME": "published",
}


def shipped() -> list[str]:
    """Return the names of the models that come with the package."""
    return sorted(path.parent.name for path in MODELS.glob("*/model.bin"))


def load_system(
    system: SystemLike,
    language: str = "nl",
    beam: int = 5,
    device: str = "auto",
    *,
    prompt: str | None = None,
    trust_checkpoint: bool = False,
    fast: bool = False,
    system_prompt: str | None = None,
    examples: Examples = (),
    temperature: float = 0,
    seed: int | None = None,
    max_tokens: int | None = None,
    workers: int = 4,
    timeout: int | None = None,
    encoding: str = "",
    source_language: str = "en",
) -> System:
    """Make a translation system ready. A model's weights load when it first translates.

    Args:
        system: A shipped model such as `desk-large`, or `fairseq:PATH`, `ct2:DIR`, `hf:NAME`, `openai:MODEL`
            or `cmd:COMMAND`, or a function from a list of sentences to a list of translations.
        language: The code of the language to translate into.
        beam: The size of a model's beam.
        device: `auto`, `cpu` or `cuda`, for a model.
        prompt: For `hf:` and `openai:`, with {} for the sentence.
        trust_checkpoint: Let a fairseq checkpoint run the code that it holds.
        fast: Run a CTranslate2 model faster, and less exactly.
        system_prompt: For a language model. Without one, none is added.
        examples: For a language model: pairs of a sentence and its translation, or a file of them.
        temperature: Above 0, a model samples its words. Give `beam=1` for plain sampling.
        seed: Makes that sampling repeatable. Each call, and each repeated sentence, is still a new draw.
        max_tokens: The most subwords of a translation, in place of a limit that follows its source.
        workers: The requests in flight to a chat server.
        timeout: The most seconds to wait for a server's reply, or for a command's next line.
        encoding: Of a file of examples that is not UTF-8, -16 or -32.
        source_language: The code of the language to translate from.

    Returns:
        A `System`.

    Example:
        >>> paradox.load_system("desk-large").translate(["I have a dog."])
        ['Ik heb een hond.']
    """
    if isinstance(system, System):
        return system
    pairs, rest = example_pairs(examples, encoding), (max_tokens, workers, timeout, source_language, seed)
    options = Options(
        language, beam, device, prompt, trust_checkpoint, fast, system_prompt, pairs, temperature, *rest
    )
    loaded = _make(system, options)
    check_applied(loaded, options.prompt_settings() | options.decoding_settings())
    return loaded


def check_applied(system: System, given: Iterable[str]) -> None:
    """Refuse the options that this kind of system would pass over, as its signature shows."""
    if unused := [name for name in given if name not in system.settings]:
        raise InputError(f"{system.name} is a kind of system that takes no {unused[0]}. Leave it out.")


def located(name: str, folder: Path) -> str:
    """Return a system's name as it is meant in a table that lies in `folder`."""
    prefix, _, target = name.partition(":")
    return f"{prefix}:{kind.located(target, folder)}" if (kind := _kind(name)) else name


def shown(name: str) -> str:
    """Return what is safe to write of a system's name."""
    prefix, _, target = name.partition(":")
    if kind := _kind(name):
        return f"{prefix}:{kind.shown(target)}"
    return name if re.fullmatch(r"[\w./-]*:?[\w./-]*", name) else shown_command(name)  # it may lack its cmd:


def _kind(name: str) -> Kind | None:
    prefix, _, target = name.partition(":")
    for form, module in _KINDS.items():
        if form.startswith(f"{prefix}:") and target.strip():
            return importlib.import_module(f"{__name__}.{module}").KIND
    return None


def _make(system: SystemLike, options: Options) -> System:
    if callable(system):
        return System(getattr(system, "__name__", type(system).__name__), system, {"kind": "callable"})
    name = str(system)
    if name in shipped():
        return ct2.make(name, str(MODELS / name), options)
    if kind := _kind(name):
        return kind.make(name, name.partition(":")[2], options)
    raise InputError(f"Unknown system {shown(name)!r}. Give one of {', '.join([*shipped(), *_KINDS])}.")
