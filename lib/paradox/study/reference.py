"""Two public models on English-German, to stand beside the desk models. Their translations are recorded."""

import importlib.util

from paradox import suites
from paradox.study import results
from paradox.suites.suite import Suite
from paradox.systems import huggingface
from paradox.systems.system import Options, System

T5, FLAN = "t5-small", "flan-t5-small"
MODELS = {T5: "hf:google-t5/t5-small", FLAN: "hf:google/flan-t5-small"}
ITEMS_A_CELL = {"systematicity": 15, "substitutivity": 2, "idioms": 2}  # few, as these models are slow
LANGUAGE, SEED = "de", 1


def suite(test: str) -> Suite:
    """Return the items of one test whose translations are recorded."""
    return suites.load("generated", LANGUAGE, ITEMS_A_CELL[test], SEED, [test])


def runnable() -> bool:
    """Whether the packages that run these models are installed."""
    return all(map(importlib.util.find_spec, ("transformers", "torch")))


def load(name: str) -> System:
    """Load the model itself, which is downloaded. It runs in transformers, as it did for the record."""
    return huggingface.make(name, MODELS[name].removeprefix("hf:"), Options(LANGUAGE), convert=False)


def recorded(name: str) -> System:
    """Return a system that gives the recorded translations, for the sentences of `suite`."""
    table = results.recorded("german-translations")
    translations = dict(zip(table["source"], table[name], strict=True))
    return System(name, lambda sentences: [translations[each] for each in sentences], {"kind": "recorded"})
