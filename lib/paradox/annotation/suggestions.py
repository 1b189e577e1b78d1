"""The labels that a rule can see. The book's chapter on the manual analysis measures their precision."""

import re
from typing import Any

import pandas as pd

from paradox.languages import Language
from paradox.scoring.paper import second_conjunct
from paradox.text.sentences import fingerprint, tokenise, words

SUGGESTED = ("formatting", "synonym_untranslated", "synonym_omitted")


def suggest(pairs: pd.DataFrame, language: Language) -> list[str]:
    """Return the labels that the rules find for each pair, between semicolons."""
    return [";".join(_labels(pair, language)) for pair in pairs.itertuples()]


def _labels(pair: Any, language: Language) -> list[str]:
    texts = [pair.translation, pair.variant_translation]
    if pair.test == "systematicity":
        texts = [second_conjunct(tokenise(text, language.code), language) or "" for text in texts]
    if fingerprint(texts[0]) == fingerprint(texts[1]):
        return ["formatting"] if fingerprint(texts[0]) else []
    if not (forms := language.synonyms.get(pair.word)):
        return []
    sources, targets = [set(words(pair.source)), set(words(pair.variant))], list(map(words, texts))
    right = set(words(forms[0]))
    for side, other in ((0, 1), (1, 0)):
        own = sources[side] - sources[other] - right - {"a", "an"}
        if own & set(targets[side]) - set(targets[other]):
            return ["synonym_untranslated"]
    has_form = [any(re.search(re.escape(form.lower()), text.lower()) for form in forms) for text in texts]
    for side, other in ((0, 1), (1, 0)):
        is_shorter = len(targets[side]) < len(targets[other])
        if (
            has_form[other]
            and not has_form[side]
            and is_shorter
            and set(targets[side]) <= set(targets[other])
        ):
            return ["synonym_omitted"]
    return []
