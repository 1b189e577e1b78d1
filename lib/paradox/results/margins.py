"""How close was a failing pair to passing? Each translation is weighed against the other's wording.

A margin is the log-probability of a sentence's own translation minus that of its rival, in nats, with the end
mark and without a length penalty.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from paradox.languages import Language
from paradox.names import EDITS
from paradox.scoring import paper, rules
from paradox.scoring.base import Output
from paradox.scoring.own import is_function
from paradox.scoring.systematicity import CONJOINED, ONE_WORD, cuts
from paradox.systems.system import System
from paradox.text.sentences import words

COLUMNS = ["margin", "variant_margin"]
Pair = tuple[str, str]
_OF_NOUNS = (*ONE_WORD, "one_word")
_WORD = re.compile(r"(\w+)")

logger = logging.getLogger(__name__)


class Nouns:
    """Which words come with which English noun, in a system's `translations`."""

    def __init__(self, translations: Mapping[str, str]) -> None:
        self.sources: dict[str, list[str]] = defaultdict(list)  # of the translations that hold each word
        for source, translation in translations.items():
            for word in set(words(translation)):
                self.sources[word].append(source.lower())

    def belongs(self, word: str, noun: str) -> bool:
        """Whether most sentences that are translated with `word` have `noun`, in any form."""
        sources = self.sources[word.lower()]
        return sum(noun[:4] in source for source in sources) > len(sources) / 2


def with_margins(items: pd.DataFrame, system: System, language: Language, chosen_rules: str) -> pd.DataFrame:
    """Add `COLUMNS` to one system's judged items. Only a failing pair has them, where it has rivals."""
    found = pd.DataFrame(np.nan, items.index, COLUMNS)
    if system.log_probabilities is None or not system.is_model:
        logger.warning("%s gives no probabilities, so its margins are empty.", system.name)
        return items.join(found)
    items_with_rules = items.assign(rule=items.get("rule", items["condition"]))
    nouns = Nouns(rules.translations_of(items[items_with_rules["rule"].isin(_OF_NOUNS)]))
    audited = Output(rules.translations_of(items), language) if chosen_rules == "audited" else None
    places, asked = [], []
    for item in items_with_rules[rules.failed(items) & (items["variant"] != "")].itertuples():
        other = rivals(item, language, nouns, audited)
        if other and other[0] != item.translation and other[1] != item.variant_translation:
            places.append(item.Index)
            asked += [(item.source, item.translation), (item.source, other[0])]
            asked += [(item.variant, item.variant_translation), (item.variant, other[1])]
    if asked:
        scores = np.reshape(system.log_probabilities(asked), (-1, 2, 2))  # (pairs, sentence, own or rival)
        found.loc[places] = scores[:, :, 0] - scores[:, :, 1]
    return items.join(found)


def rivals(item: Any, language: Language, nouns: Nouns, audited: Output | None = None) -> Pair | None:
    """Return each of a pair's translations with the other's wording, or None if that cannot be made.

    Clauses are cut where the rules cut them. The `audited` ones need the system's output.
    """
    first, second = item.translation, item.variant_translation
    if is_function(item.rule):  # which may compare any part
        return None
    if item.rule in (*EDITS, "opening") and item.rule != "spelling":  # they differ where they should
        return None
    if item.rule in _OF_NOUNS:
        return _with_own_nouns(item, language, nouns)
    if item.rule not in (*CONJOINED, "second_clause"):
        return second, first
    i, j = _second_clauses(item, language, audited)
    return (first[:i] + second[j:], second[:j] + first[i:]) if i and j else None


def _second_clauses(item: Any, language: Language, audited: Output | None) -> list[int | None]:
    """Return where the second clause starts in each of the two translations, or None where it has none."""
    texts = item.translation, item.variant_translation
    conjunctions = [language.conjunction] if item.rule in CONJOINED else item.words.split(", ")
    if audited:
        return cuts(item, audited, conjunctions)
    if item.rule in CONJOINED:
        return [len(parts[0]) if (parts := conjuncts(text, language)) else None for text in texts]
    any_of_them = "|".join(map(re.escape, sorted(conjunctions, key=len, reverse=True)))
    matches = [re.search(rf"(?i)\b(?:{any_of_them})\b", text) for text in texts]
    return [found.end() if found else None for found in matches]


def conjuncts(translation: str, language: Language) -> Pair | None:
    """Cut a translation into the text before the paper's second conjunct, and that conjunct."""
    second = paper.second_conjunct(translation, language, is_plain=True)
    return (translation.removesuffix(second), second) if second else None


def _with_own_nouns(item: Any, language: Language, nouns: Nouns) -> Pair | None:
    """Swap the two words for the changed noun, each with any article before it."""
    first, second = (_WORD.split(text) for text in (item.translation, item.variant_translation))
    articles = {each.strip().lower() for pair in language.articles.items() for each in pair}
    source, variant = set(words(item.source)), set(words(item.variant))
    i = _place_of_noun(first, second, source - variant, nouns, articles)
    j = _place_of_noun(second, first, variant - source, nouns, articles)
    if i is None or j is None:
        return None
    has_articles = min(i, j) > 2 and {first[i - 2].lower(), second[j - 2].lower()} <= articles
    back = 2 if has_articles else 0
    return (
        "".join(second[: j - back] + first[i - back : i + 1] + second[j + 1 :]),
        "".join(first[: i - back] + second[j - back : j + 1] + first[i + 1 :]),
    )


def _place_of_noun(
    own: list[str], other: list[str], english: set[str], nouns: Nouns, articles: set[str]
) -> int | None:
    """Find the word that only this translation has, and that comes with the `english` noun most often."""
    occurrences = {}
    for place in range(1, len(own), 2):  # the words are at the odd places
        word = own[place]
        is_new = own.count(word) > other.count(word) and word.lower() not in articles
        if is_new and any(nouns.belongs(word, noun) for noun in english):
            occurrences[place] = len(nouns.sources[word.lower()])
    best = [place for place, count in occurrences.items() if count == max(occurrences.values())]
    return best[0] if len(best) == 1 else None
