"""Systematicity: when one part of a sentence changes, does the translation of the rest stay?"""

from typing import Any

from paradox.scoring import conjuncts, nouns, pairs, paper
from paradox.scoring.base import Test, Verdict
from paradox.scoring.output import Output

ONE_WORD, CONJOINED = ("np", "vp"), ("s1_prime", "s3")


def by_paper(item: Any, output: Output) -> Verdict:
    if item.condition in ONE_WORD:
        return paper.one_word(item, output)
    first, second, third = (
        paper.second_conjunct(output.moses(sentence), output.language) if sentence else None
        for sentence in (item.source, item.variant, item.third)
    )
    return paper.NO_CONJUNCTION if third is None else paper.same_clause(first, second)


def audited(item: Any, output: Output) -> Verdict:
    rule = nouns.only_the_word_differs if item.condition in ONE_WORD else _same_second_conjunct
    return pairs.judged(item, output, rule)


def _same_second_conjunct(item: Any, output: Output) -> Verdict:
    return conjuncts.same_second_clause(item, output, [output.language.conjunction])


TEST = Test(
    name="systematicity",
    title="Systematicity",
    measure="consistency: higher is steadier",
    conditions=(*ONE_WORD, *CONJOINED),
    paper=by_paper,
    audited=audited,
    cluster="template",
    cell=("template",),
    is_the_papers=True,
)
