"""Stop a notebook whose parameters are wrong. Papermill itself only warns, and runs with the defaults."""

import ast
import logging
import warnings
from collections.abc import Callable
from typing import Any

from IPython import get_ipython

from paradox import findings
from paradox.book import plots
from paradox.errors import InputError, did_you_mean, is_text, is_whole
from paradox.scoring.rules import RULES
from paradox.systems.model import RUN_ON
from paradox.systems.system import System
from paradox.training.recipes import TRAIN_SIZES
from paradox.training.settings import SETTINGS

PROFILES = ("quick", "full", "paper")


def _is_system(value: object) -> bool:
    if isinstance(value, str):
        return is_text(value) and not value.lstrip().startswith("[")
    return callable(value) or isinstance(value, System)


def _is_systems(value: object) -> bool:
    return bool(value) and all(map(_is_system, value)) if isinstance(value, list) else _is_system(value)


def _is_files(value: object) -> bool:
    if isinstance(value, str):
        return not value.lstrip().startswith("[")
    return value is None or (isinstance(value, list) and all(map(is_text, value)))


def _is_seed(value: Any) -> bool:
    return is_whole(value) and value < 2**31


def _one_or_more(valid: Callable[[Any], bool], expected: str) -> tuple[Callable[[Any], bool], str]:
    """Let a parameter also be a list of such values, or None for its usual one."""

    def all_valid(value: object) -> bool:
        if isinstance(value, list):
            return bool(value) and all(map(valid, value))
        return value is None or valid(value)

    return all_valid, f"{expected}, or a list of such"


EXPECTED: dict[str, tuple[Callable[[Any], bool], str]] = {
    "profile": (lambda value: value in PROFILES, "quick, full or paper"),
    "seed": (_is_seed, "a whole number from 0"),
    "systems": (
        _is_systems,
        "a system's name or a function, or a list of them given with -y 'systems: [a, b]'",
    ),
    "runs": (lambda value: value is None or isinstance(value, str), "the path of a runs table, or empty"),
    "suite": (
        is_text,
        "generated, paper, magpie (in chapter 12), or the path of a folder or of your own pairs",
    ),
    "text": (lambda value: value is None or isinstance(value, str), "the path of a text file, or empty"),
    "language": (
        is_text,
        "nl, de, fr, the path of a word table or language file or, with text, any ISO 639 code",
    ),
    "size": (
        lambda size: size == "all" or (is_whole(size, 1) and size < 2**31),
        "a whole number from 1, or all",
    ),
    "recipe": (lambda value: value in ("", None, "desk", "paper"), "desk, paper, or empty"),
    "out": (is_text, "the path of a folder"),
    "slurm": (lambda value: isinstance(value, bool), "True or False"),
    "sample": (lambda value: value is None or isinstance(value, str), "the folder of a sample, or empty"),
    "labels": (_is_files, "the path of a file, or a list of them given with -y 'labels: [a, b]', or empty"),
    "figures": (lambda value: value is None or isinstance(value, str), "the path of a folder, or empty"),
    "rules": (lambda value: value in RULES, " or ".join(RULES)),
    "train_size": _one_or_more(lambda value: value in TRAIN_SIZES, "small, medium, full or large"),
    "seeds": _one_or_more(_is_seed, "a whole number from 0"),
    "files": (
        lambda value: not value or (isinstance(value, list) and len(value) == 2 and _is_files(value)),
        "two paths given with -y 'files: [text.en, text.de]', or empty",
    ),
    "encoder": (is_text, "a desk model, ct2:DIR for one that you trained, or hf:NAME"),
    "recompute": (
        lambda value: isinstance(value, bool) or _is_files(value),
        "True, False, a finding's name, or a list of them given with -y 'recompute: [flips, positions]'",
    ),
    "device": (lambda value: value in ("auto", "cpu", "cuda"), "auto, cpu or cuda"),
    **{name: _one_or_more(setting.allows, setting.expected) for name, setting in SETTINGS.items()},
}


def start(**parameters: Any) -> None:
    """Begin a chapter: check all its parameters, choose the findings to compute, and set the plots' style."""
    check(**parameters)
    findings.recompute(parameters.get("recompute"))
    plots.use_style()
    warnings.filterwarnings("ignore", "IProgress not found")  # on importing Hugging Face's libraries
    logging.getLogger(RUN_ON).disabled = True  # the page on systems says that small models do
    logging.getLogger("paradox.systems.ct2").disabled = True  # a GPU that it cannot use is no concern here


def check(**parameters: object) -> None:
    """Refuse an unknown or ill-typed parameter."""
    for name in _injected_names():
        if name not in parameters:
            hint = did_you_mean(name, parameters)
            raise InputError(
                f"Unknown parameter {name!r}.{hint} This chapter takes: {', '.join(parameters)}."
            )
    for name, value in parameters.items():
        valid, expected = EXPECTED[name]
        if not valid(value):
            raise InputError(f"The parameter {name} must be {expected}; found {value!r}.")


def changed(parameters: dict[str, Any]) -> list[str]:
    """Name the parameters that the notebook has given another value. `figures` changes no result."""
    variables = shell.user_ns if (shell := get_ipython()) else {}
    known = [name for name in parameters if name != "figures"]
    return [name for name in known if not _is_same(variables.get(name), parameters[name])]


def _is_same(value: object, other: object) -> bool:
    return type(value) is type(other) and value == other


def _injected_names() -> list[str]:
    """Return the names in the cell that papermill injected. The kernel also holds a reader's own."""
    shell = get_ipython()
    history = shell.user_ns.get("In", []) if shell else []
    cells = [cell for cell in history[-2:] if cell.startswith("# Parameters\n")]
    statements = [node for cell in cells for node in ast.parse(cell).body if isinstance(node, ast.Assign)]
    names = [ast.unparse(statement.targets[0]) for statement in statements]
    return [name for name in names if not name.startswith("PAPERMILL_")]  # from --inject-paths
