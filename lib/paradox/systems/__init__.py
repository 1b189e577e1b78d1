"""Turn sentences into translations."""

from collections.abc import Callable, Sequence
from pathlib import Path

from paradox.errors import InputError
from paradox.systems import command, ct2
from paradox.systems.system import System

MODELS = Path(__file__).with_name("models")
SystemLike = str | System | Callable[[list[str]], Sequence[str]]


def shipped() -> list[str]:
    return sorted(path.parent.name for path in MODELS.glob("*/model.bin"))


def load(system: SystemLike, language: str = "nl", beam: int = 5, device: str = "auto") -> System:
    """`beam` and `device` apply to models; a command or a callable decodes as it likes."""
    if isinstance(system, System):
        return system
    if callable(system):
        return System(getattr(system, "__name__", type(system).__name__), system, {"kind": "callable"})
    kind, _, target = str(system).partition(":")
    if system in shipped():
        if language != "nl":
            raise InputError(
                f"{system} translates into nl, not {language}. Choose another system or language."
            )
        return ct2.load(system, MODELS / system, beam, device)
    if kind == "ct2" and target:
        return ct2.load(system, Path(target).expanduser(), beam, device)
    if kind == "cmd" and target.strip():
        return command.load(system, target)
    raise InputError(f"Unknown system {system!r}. Give {', '.join(shipped())}, ct2:DIR or cmd:COMMAND.")
