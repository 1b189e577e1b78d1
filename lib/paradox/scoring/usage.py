"""Idioms in real use: is a keyword kept where the idiom is meant literally, and only there?"""

from typing import Any

from paradox.scoring import keywords, paper
from paradox.scoring.base import Difference, Test, Verdict
from paradox.scoring.output import Output
from paradox.text.sentences import words
from paradox.text.words import UNKNOWN, folded


def by_paper(item: Any, output: Output) -> Verdict:
    """Look for an English keyword as a word, and for a translated one anywhere."""
    translation = output.translations[item.source]
    if english := _english_keyword(item, translation):
        return Verdict(True, english)
    return paper.keyword(translation, item.keywords.split(", "))


def audited(item: Any, output: Output) -> Verdict:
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


TEST = Test(
    name="usage",
    title="Usage",
    measure="how often a keyword is kept: a good translator keeps it only in literal uses",
    conditions=("figurative", "literal_use"),
    paper=by_paper,
    audited=audited,
    cluster="word",
    cell=("word",),
    lower_is_better=lambda items: items["condition"] == "figurative",
    difference=Difference("modulation", more="literal_use", less="figurative"),
)
