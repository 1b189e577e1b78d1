"""Do neural networks build meaning from parts? Compositionality tests for machine translation."""

import importlib
from typing import TYPE_CHECKING, Any

from paradox.errors import InputError, ToolError

if TYPE_CHECKING:
    from paradox.evaluation import evaluate, judge
    from paradox.representations import TPDN, TRE, fit_tpdn, tre
    from paradox.results.judging import compare, summarise
    from paradox.results.result import Evaluation
    from paradox.suites import Suite, load_suite
    from paradox.systems import System, load_system
    from paradox.systems.vectors import encode
    from paradox.training.api import train

_HOMES = {
    "evaluation": ("evaluate", "judge"),
    "representations": ("TPDN", "TRE", "fit_tpdn", "tre"),
    "results.judging": ("compare", "summarise"),
    "results.result": ("Evaluation",),
    "suites": ("Suite", "load_suite"),
    "systems": ("System", "load_system"),
    "systems.vectors": ("encode",),
    "training.api": ("train",),
}
__all__ = ["TPDN", "TRE", "Evaluation", "InputError", "Suite", "System", "ToolError"]
__all__ += ["compare", "encode", "evaluate", "fit_tpdn", "judge", "load_suite", "load_system"]
__all__ += ["summarise", "train", "tre"]


def __getattr__(name: str) -> Any:
    """Import a name on its first use, so that `paradox --help` does not wait for pandas and NLTK."""
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"paradox.{home}"), name)
    raise AttributeError(f"module 'paradox' has no attribute {name!r}")
