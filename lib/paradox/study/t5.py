"""Quality beside consistency: two sizes of T5, in German and in French. Their translations are recorded."""

import dataclasses
import itertools

import pandas as pd

from paradox import evaluation, suites, systems
from paradox.study import reference, results
from paradox.suites.suite import Suite
from paradox.systems.system import System

RECORD = "t5-translations"
MODELS = ("t5-small", "t5-base")
LANGUAGES = {"de": "German", "fr": "French"}
RUNS = list(itertools.product(MODELS, LANGUAGES))


def name_of(model: str, language: str) -> str:
    """Name a model in one language, as the record's columns do."""
    return f"{model}, {LANGUAGES[language]}"


def suite(language: str) -> Suite:
    """Return the items of all three tests whose translations are recorded."""
    sizes = reference.ITEMS_A_CELL.items()
    parts = [suites.load("generated", language, size, reference.SEED, [test]) for test, size in sizes]
    items = pd.concat([part.items for part in parts], ignore_index=True)
    return dataclasses.replace(parts[-1], items=items)  # the idioms come last, and bring their controls


def load(model: str, language: str) -> System:
    """Load the model itself, which is downloaded."""
    return dataclasses.replace(systems.load(f"hf:google-t5/{model}", language), name=name_of(model, language))


def judged(language: str, rules: str) -> pd.DataFrame:
    """Judge both models' recorded translations now. Returns a row an item, as `paradox.judge` does."""
    table, items = results.recorded(RECORD).set_index("source"), suite(language)
    names = [name_of(model, language) for model in MODELS]
    return pd.concat([evaluation.judge(items, table[name].to_dict(), rules, system=name) for name in names])


def chrf() -> dict[str, float]:
    """Return each run's recorded chrF, by its name."""
    return {each["name"]: each["quality"]["chrf"] for each in results.signature(RECORD)["systems"]}
