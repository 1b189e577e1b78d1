"""Why two translations differ: the categories of Dankers, Bruni and Hupkes, with examples of our own."""

import difflib
import re
from typing import NamedTuple

from paradox.errors import InputError


class Category(NamedTuple):
    meaning: str
    example: str


GENERAL = {
    "rephrasing": Category(
        "Both wordings are right, and mean the same.",
        "“the doctor”: de dokter (the doctor) against de arts (the physician)",
    ),
    "source_ambiguity": Category(
        "The English has two readings, and each translation takes another.",
        "“thinks that A, and the boy sees the king”: en de jongen ziet de koning (a statement of its own) "
        "against en de jongen de koning ziet (with the verb last, it is part of what is thought)",
    ),
    "target_error": Category(
        "Where they differ, one or both are ungrammatical, mistranslated, or add or drop something.",
        "“the boys see”: de jongens zien (the boys see) against de jongens ziet (the boys sees)",
    ),
    "formatting": Category(
        "Only punctuation, capitals or spaces differ.",
        "“the king that waits”: de koning die wacht against de koning, die wacht",
    ),
}
OF_SYNONYMS = {
    "synonym_untranslated": Category(
        "One of the synonyms is left in English, whole or nearly.",
        "“aubergine, eggplant”: de aubergine against de eggplant",
    ),
    "synonym_omitted": Category(
        "One translation has nothing for the synonym.",
        "“buys a doughnut, a donut”: koopt een donut (buys a doughnut) against koopt (buys)",
    ),
    "synonym_mistranslated": Category(
        "One of the synonyms becomes a wrong word, or one that does not exist.",
        "“flautist, flutist”: de fluitist (the flautist) against de vluchteling (the refugee)",
    ),
    "synonym_different": Category(
        "The synonyms get two different words, and both are right.",
        "“theatre, theater”: de schouwburg (the playhouse) against het theater (the theatre)",
    ),
}
CATEGORIES = GENERAL | OF_SYNONYMS
RULES = [
    "Label what differs, and pass over a mistake that both translations share.",
    "In a systematicity pair the first sentence was changed on purpose. Judge only the second, after “and”.",
    "In a substitutivity pair, give a synonym label for the synonym itself, and a general one for the rest.",
    "Give several labels where there are several differences. Leave a pair empty if you cannot tell.",
]


def allowed(test: str) -> list[str]:
    return list(CATEGORIES if test == "substitutivity" else GENERAL)


def parse(cell: str, test: str, place: str) -> list[str]:
    """The labels in a cell, in the guide's order. Case, spaces and hyphens are free."""
    found = set()
    for text in filter(None, map(str.strip, re.split(r"[,;|+/\r\n]", cell))):
        name = "_".join(re.findall(r"[^\W_]+", text.lower()))
        names = [name] if name in CATEGORIES else text.lower().split()
        if set(names) - set(CATEGORIES):
            close = "".join(
                f" Did you mean {each}?" for each in difflib.get_close_matches(name, CATEGORIES, 1)
            )
            raise InputError(
                f"{place}: unknown label {text!r}.{close} Give some of {', '.join(allowed(test))}."
            )
        if unknown := [each for each in names if each not in allowed(test)]:
            raise InputError(
                f"{place}: {unknown[0]} is for a synonym, and this {test} pair has none. Remove it."
            )
        found |= set(names)
    return [name for name in CATEGORIES if name in found]
