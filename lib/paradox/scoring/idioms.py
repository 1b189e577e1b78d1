"""The two tests of idioms.

`idioms` asks whether one is translated word for word. `usage` asks whether its keyword is kept where it is
meant literally, and only there.
"""

from typing import Any

import pandas as pd

from paradox.languages import Language
from paradox.scoring import keywords, paper
from paradox.scoring.base import Control, Difference, Output, Test, Verdict
from paradox.text.sentences import plain_characters, words
from paradox.text.words import UNKNOWN, folded

LITERAL_REFERENCE = "The human translation is literal too."


def by_paper(item: Any, output: Output) -> Verdict:
    listed = output.language.idioms[item.word]
    if item.reference and paper.literal_keyword(plain_characters(item.reference), listed):
        return Verdict(None, LITERAL_REFERENCE)
    return paper.keyword(output.moses(item.source), listed)


def audited(item: Any, output: Output) -> Verdict:
    if nothing := keywords.nothing_shown(item.source, output):
        return nothing
    verdict = keywords.rendering(item.word, item.source, output.translations[item.source], output)
    reference = plain_characters(item.reference)
    if item.reference and keywords.rendering(item.word, item.source, reference, output).value:
        return Verdict(None, LITERAL_REFERENCE, verdict.outcome)
    return verdict


def knows_keyword(idiom: str, translation: str, language: Language) -> bool:
    """Whether the translation of a sentence that means the idiom's key word literally has a keyword."""
    return keywords.find_keyword(translation, language.idioms[idiom], language.code) is not None


TEST = Test(
    name="idioms",
    title="Idioms",
    measure="literal rate: lower is better",
    conditions=("literal",),
    paper=by_paper,
    audited=audited,
    cluster="word",
    cell=("word",),  # the paper pools an idiom's templates
    lower_is_better=lambda items: pd.Series(True, items.index),
    control=Control("literal_known", "literal", knows_keyword),
)


def usage_by_paper(item: Any, output: Output) -> Verdict:
    """Look for an English keyword as a word, and for a translated one anywhere."""
    translation = output.translations[item.source]
    if english := _english_keyword(item, translation):
        return Verdict(True, english)
    return paper.keyword(translation, item.keywords.split(", "))


def usage_audited(item: Any, output: Output) -> Verdict:
    """Use the list without noise. Its keywords may be in a compound, unless they stand in brackets."""
    if nothing := keywords.nothing_shown(item.source, output):
        return nothing._replace(outcome="")
    translation, code = output.translations[item.source], output.language.code
    text, listed = folded(translation, code), list(filter(None, item.audited_keywords.split(", ")))
    found = _english_keyword(item, translation) or next((k for k in listed if folded(k, code) in text), None)
    if not found and (as_words := [keyword[1:-1] for keyword in listed if keyword.startswith("[")]):
        found = keywords.find_keyword(translation, as_words, code)
    if not found and UNKNOWN.search(translation):
        return Verdict(None, "The keyword may be behind an unknown-word mark.")
    return Verdict(bool(found), found or "")


def _english_keyword(item: Any, translation: str) -> str | None:
    own = set(words(translation))
    return next((word for word in item.english_keywords.split(", ") if word in own), None)


USAGE = Test(
    name="usage",
    title="Usage",
    measure="how often a keyword is kept: a good translator keeps it only in literal uses",
    conditions=("figurative", "literal_use"),
    paper=usage_by_paper,
    audited=usage_audited,
    cluster="word",
    cell=("word",),
    lower_is_better=lambda items: items["condition"] == "figurative",
    difference=Difference("modulation", more="literal_use", less="figurative"),
)
