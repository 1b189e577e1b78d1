"""Overgeneralisation: is an idiom translated word for word?"""

from typing import Any

import pandas as pd

from paradox.languages import Language
from paradox.scoring import keywords, paper
from paradox.scoring.base import Control, Test, Verdict
from paradox.scoring.output import Output
from paradox.text.characters import plain_characters

_LITERAL_REFERENCE = "The human translation is literal too."


def by_paper(item: Any, output: Output) -> Verdict:
    listed = output.language.idioms[item.word]
    if item.reference and paper.literal_keyword(plain_characters(item.reference), listed):
        return Verdict(None, _LITERAL_REFERENCE)
    return paper.keyword(output.moses(item.source), listed)


def audited(item: Any, output: Output) -> Verdict:
    if nothing := keywords.nothing_shown(item.source, output):
        return nothing
    verdict = keywords.rendering(item.word, item.source, output.translations[item.source], output)
    if (
        item.reference
        and keywords.rendering(item.word, item.source, plain_characters(item.reference), output).value
    ):
        return Verdict(None, _LITERAL_REFERENCE, verdict.outcome)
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
    is_the_papers=True,
)
