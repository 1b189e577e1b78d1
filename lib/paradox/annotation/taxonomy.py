"""Why two translations differ: the categories of Dankers, Bruni and Hupkes, and those that a rule can see."""

import re
from pathlib import Path
from typing import Any

import pandas as pd
import regex

from paradox.errors import InputError, did_you_mean
from paradox.io.files import read_table
from paradox.io.tables import split_list
from paradox.languages import Language
from paradox.scoring.base import Output
from paradox.scoring.systematicity import cuts
from paradox.text.sentences import words

SUGGESTED = ("formatting", "synonym_untranslated", "synonym_omitted")


def _categories(about: str) -> dict[str, Any]:
    """Return the causes of a difference by name. Each has the `meaning` and `example` of the guide."""
    table = read_table(Path(__file__).with_name("categories.tsv")).query("about == @about")
    return {row.name: row for row in table.itertuples()}


GENERAL, OF_SYNONYMS = _categories("sentence"), _categories("synonym")
CATEGORIES = GENERAL | OF_SYNONYMS
RULES = [
    "Label what differs, and pass over a mistake that both translations share.",
    "The two sources differ on purpose. Each pair's task says which part to judge.",
    "In a substitutivity pair, give a synonym label for the synonym itself, and a general one for the rest.",
    "Give several labels where there are several differences. Leave a pair empty if you cannot tell.",
]
TASKS = read_table(Path(__file__).with_name("tasks.tsv")).set_index("kind")["task"]


def kind(pair: Any) -> str:
    """Return a pair's key in `TASKS`: its test, the edit of one's own text, or the rule of one's own pair."""
    if pair.test == "own":
        return getattr(pair, "rule", "own")  # a stored sample does not keep the rule
    return str(pair.condition if pair.test == "steady" else pair.test)


def allowed(test: str) -> list[str]:
    """Return the labels that a pair of this test can have."""
    return list(CATEGORIES if test == "substitutivity" else GENERAL)


def parse(cell: str, test: str, place: str) -> list[str]:
    """Return the labels in a cell, in the guide's order. Case, spaces and hyphens are free."""
    found = set()
    for text in split_list(re.sub("[+/]", ",", cell)):
        name = "_".join(re.findall(r"[^\W_]+", text.lower()))
        names = [name] if name in CATEGORIES else text.lower().split()
        if set(names) - set(CATEGORIES):
            hint = did_you_mean(name, CATEGORIES)
            raise InputError(f"{place}: unknown label {text!r}.{hint} Use {', '.join(allowed(test))}.")
        if unknown := [each for each in names if each not in allowed(test)]:
            raise InputError(f"{place}: {unknown[0]} is for a synonym, and this pair has none. Remove it.")
        found |= set(names)
    return [name for name in CATEGORIES if name in found]


def suggest(pairs: pd.DataFrame, language: Language) -> list[str]:
    """Return the label that the rules find for each pair, if any."""
    pairs = pairs.assign(third=pairs.get("third", ""), words=pairs.get("words", ""))
    return [_label(pair, language) for pair in pairs.itertuples()]


def _judged_parts(pair: Any, language: Language) -> list[str]:
    """Return the part of each translation that should have stayed, or nothing where that is not certain."""
    texts = [pair.translation, pair.variant_translation]
    if kind(pair) in ("substitutivity", "spelling", "same"):
        return texts
    if not (
        conjunctions := {"systematicity": language.conjunction, "second_clause": pair.words}.get(kind(pair))
    ):
        return []
    output = Output({pair.source: texts[0], pair.variant: texts[1]}, language)
    starts = cuts(pair, output, conjunctions.split(", "))
    return [] if None in starts else [text[start:].strip() for text, start in zip(texts, starts, strict=True)]


def _label(pair: Any, language: Language) -> str:
    if len(set(texts := _judged_parts(pair, language))) < 2:
        return ""
    first, second = (regex.sub(r"[\p{P}\s]", "", text.lower()) for text in texts)
    if first == second:
        return "formatting" if first else ""
    if pair.test != "substitutivity" or not (forms := language.synonyms.get(pair.word)):
        return ""
    sources, targets = [set(words(pair.source)), set(words(pair.variant))], list(map(words, texts))
    for side, other in ((0, 1), (1, 0)):
        own = sources[side] - sources[other] - {"a", "an", *words(forms[0])}
        if own & set(targets[side]) - set(targets[other]):
            return "synonym_untranslated"
    has_form = [any(form.lower() in text.lower() for form in forms) for text in texts]
    for side, other in ((0, 1), (1, 0)):
        is_part = len(targets[side]) < len(targets[other]) and set(targets[side]) <= set(targets[other])
        if is_part and has_form[other] and not has_form[side]:
            return "synonym_omitted"
    return ""
