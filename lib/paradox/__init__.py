"""Do neural networks build meaning from parts? Compositionality tests for machine translation."""

import importlib
from typing import TYPE_CHECKING, Any

from paradox.errors import InputError, ToolError

if TYPE_CHECKING:
    from paradox.study.evaluation import evaluate

__all__ = ["InputError", "ToolError", "evaluate"]


def __getattr__(name: str) -> Any:
    """`evaluate` brings pandas and NLTK with it, which `paradox --help` should not wait for."""
    if name == "evaluate":
        from paradox.study.evaluation import evaluate

        return evaluate
    if name == "representations":
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module 'paradox' has no attribute {name!r}")
