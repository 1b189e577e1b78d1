"""Stop a notebook whose parameters are wrong. Papermill itself only warns, and runs with the defaults."""

import ast
import logging
import warnings
from typing import Any

from IPython import get_ipython

from paradox import System, findings
from paradox.book import plots
from paradox.errors import (
    DEVICES,
    RULE_SETS,
    SEEDS,
    SIZES,
    InputError,
    Values,
    did_you_mean,
    is_text,
    one_of,
)
from paradox.systems.model import RUN_ON
from paradox.training.own import TWO_PATHS
from paradox.training.recipes import TRAIN_SIZES
from paradox.training.settings import SETTINGS


def _is_system(value: object) -> bool:
    if isinstance(value, str):
        return is_text(value) and not value.lstrip().startswith("[")
    return callable(value) or isinstance(value, System)


def _is_files(value: object) -> bool:
    if isinstance(value, str):
        return not value.lstrip().startswith("[")
    return value is None or (isinstance(value, list) and all(map(is_text, value)))


def _path(of: str) -> Values:
    return Values(f"the path of {of}, or empty", lambda value: isinstance(value, str | None))


_SYSTEMS = "a system's name or a function, or a list of them given with -y 'systems: [a, b]'"
_FINDINGS = "True, False, a finding's name, or a list of them given with -y 'recompute: [flips, positions]'"
_SUITES = "generated, paper, magpie (in chapter 12), or the path of a folder or of your own pairs"
_LANGUAGES = "nl, de, fr, the path of a word table or language file or, with text, any ISO 639 code"
_FILES = "two paths given with -y 'files: [text.en, text.de]', or empty"
EXPECTED = {
    "profile": one_of("quick", "full", "paper"),
    "seed": SEEDS,
    "systems": Values(_SYSTEMS, Values("", _is_system).or_several().allows),
    "runs": _path("a runs table"),
    "suite": Values(_SUITES, is_text),
    "text": _path("a text file"),
    "language": Values(_LANGUAGES, is_text),
    "size": Values(SIZES.expected, lambda size: SIZES.allows(size) and (size == "all" or size < 2**31)),
    "recipe": Values("desk, paper, or empty", lambda value: value in ("", None, "desk", "paper")),
    "out": Values("the path of a folder", is_text),
    "slurm": Values("True or False", lambda value: isinstance(value, bool)),
    "sample": _path("a sample's folder"),
    "labels": Values(
        "the path of a file, or a list of them given with -y 'labels: [a, b]', or empty", _is_files
    ),
    "figures": _path("a folder"),
    "rules": RULE_SETS,
    "train_size": one_of(*TRAIN_SIZES).or_several().or_none(),
    "seeds": SEEDS.or_several().or_none(),
    "files": Values(_FILES, lambda value: not value or TWO_PATHS.allows(value)),
    "encoder": Values("a desk model, ct2:DIR for one that you trained, or hf:NAME", is_text),
    "recompute": Values(_FINDINGS, lambda value: isinstance(value, bool) or _is_files(value)),
    "device": DEVICES,
    **{name: setting.values.or_several().or_none() for name, setting in SETTINGS.items()},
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
        EXPECTED[name].check(**{f"The parameter {name}": value})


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
