"""Turn sentences into translations."""

import importlib
from collections.abc import Callable, Sequence
from pathlib import Path

from paradox.errors import InputError
from paradox.systems import ct2
from paradox.systems.system import Options, System
from paradox.text.secrets import hide_secrets

MODELS = Path(__file__).with_name("models")
SystemLike = str | System | Callable[[list[str]], Sequence[str]]

# A system's prefix, and the module that has its `make(name, target, options)`.
_KINDS = {"fairseq": "checkpoint", "ct2": "ct2", "hf": "huggingface", "openai": "endpoint", "cmd": "command"}


def shipped() -> list[str]:
    """Return the names of the models that come with the package."""
    return sorted(path.parent.name for path in MODELS.glob("*/model.bin"))


def checkpoints(model: str) -> dict[int, str]:
    """Return the systems that a shipped model was on the way, by their updates.

    Only `desk-medium` has any.
    """
    steps = sorted((int(path.name), path) for path in MODELS.glob(f"{model}/steps/*"))
    return {step: f"ct2:{path}" for step, path in steps}


def load_system(
    system: SystemLike,
    language: str = "nl",
    beam: int = 5,
    device: str = "auto",
    *,
    prompt: str | None = None,
    trust_checkpoint: bool = False,
    fast: bool = False,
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

    Returns:
        A `System`.

    Example:
        >>> paradox.load_system("desk-large").translate(["I have a dog."])
        ['Ik heb een hond.']
    """
    if isinstance(system, System):
        return system
    if callable(system):
        return System(getattr(system, "__name__", type(system).__name__), system, {"kind": "callable"})
    options = Options(language, beam, device, prompt, trust_checkpoint, fast)
    kind, _, target = str(system).partition(":")
    if system in shipped():
        return ct2.from_folder(system, MODELS / system, options)
    if kind in _KINDS and target.strip():
        loaded: System = importlib.import_module(f"{__name__}.{_KINDS[kind]}").make(system, target, options)
        return loaded
    raise InputError(
        f"Unknown system {hide_secrets(str(system))!r}. Give {', '.join(shipped())}, "
        "fairseq:PATH, ct2:DIR, hf:NAME_OR_DIR, openai:MODEL or cmd:COMMAND."
    )


load = load_system  # as systems.load
