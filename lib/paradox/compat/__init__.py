"""Every released name that has moved or is no longer used. This loads only when one is asked for.

A place is `module` or `module:name`, under `paradox`.
"""

import importlib
import importlib.abc
import pkgutil
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_TO_EVALUATION = ("cache", "controls", "forms", "noise", "quality", "report", "runs")
_TO_SITE = ("build", "explorer", "handout", "pages", "presenting", "slides")
MODULES = {
    **{f"study.{name}": f"evaluation.{name}" for name in _TO_EVALUATION},
    **{f"book.{name}": f"book.site.{name}" for name in _TO_SITE},
    "study.evaluation": "compat.evaluation",
    "study.withholding": "compat.withholding",
    "scoring.contrasts": "scoring.statistics",
    "training.products": "compat.products",
}
NAMES = {
    "book.chapter:CHECKPOINT_SIZE": "book.chapter:CHECKPOINT_ITEMS_A_CELL",
    "book.chapter:SIZES": "book.chapter:ITEMS_A_CELL",
    "book.chapter:TOLERANCE": "book.measurement:TOLERANCE",
    "book.parameters:table": "book.site.pages:parameter_table",
    "book.prose:versus": "compat.book:versus",
    "book.verdicts:representations": "compat.book:representations",
    "book.verdicts:translation": "compat.book:translation",
    "scoring.rates:clustered_variance": "scoring.statistics:clustered_variance",
    "study.reference:SIZES": "study.reference:ITEMS_A_CELL",
    "study.results:published": "evaluation.published:table",
    "study.results:published_rates": "evaluation.published:rates",
    "study.series:SIZES": "training.recipes:PAPER_TRAIN_SIZES",
    "systems.command:load": "compat.toolkit:load_command",
    "systems.ct2:load": "compat.toolkit:load_ct2",
    "text.files:decode": "compat.toolkit:decode",
    "text.translations:seem_unrelated": "compat.translations:seem_unrelated",
    "training.cleaning:ngrams": "text.sentences:ngrams",
    "training.corpus:idiom_pattern": "text.idioms:idiom_pattern",
    "training.desk:train_all": "compat.toolkit:train_all",
    "training.grid:SIZES": "training.recipes:PAPER_TRAIN_SIZES",
}


class _Alias(importlib.abc.Loader):
    def exec_module(self, module: ModuleType) -> None:
        """Put the new module in the old one's place. Python returns whatever it then finds there."""
        new = MODULES[module.__name__.removeprefix("paradox.")]
        sys.modules[module.__name__] = importlib.import_module(f"paradox.{new}")


def old_module(name: str) -> ModuleSpec | None:
    """Return how to import the released module `name`, or None if there was none."""
    return ModuleSpec(name, _Alias()) if name.removeprefix("paradox.") in MODULES else None


def old_name(module: str, name: str) -> Any:
    """Return what the released `module` had under `name`."""
    place = NAMES.get(f"{module.removeprefix('paradox.')}:{name}")
    if place is None:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    return pkgutil.resolve_name(f"paradox.{place}")
