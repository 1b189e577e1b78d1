"""Systematicity: when one part of a sentence changes, does the translation of the rest stay?"""

from collections.abc import Sequence
from typing import Any

from rapidfuzz.distance import Postfix

from paradox.scoring import nouns, pairs, paper
from paradox.scoring.base import Output, Test, Verdict, other_clause
from paradox.text.words import any_of, is_empty, length

ONE_WORD, CONJOINED = ("np", "vp"), ("s1_prime", "s3")

AND = ("and",)
OTHERS = (
    "after", "although", "as", "because", "before", "but", "if", "or", "since", "so", "that", "though",
    "unless", "until", "when", "whereas", "while", "yet",
)  # fmt: skip
# A first clause in translation, as a share of the English one's length.
SHORTEST, USUAL, LONGEST = 0.4, (0.8, 1.2), 2.2
CLOSE = 0.6  # where the conjunctions do not tally, the boundary is within this factor of where it is expected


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
    return same_second_clause(item, output, [output.language.conjunction])


TEST = Test(
    name="systematicity",
    title="Systematicity",
    measure="consistency: higher is better",
    conditions=(*ONE_WORD, *CONJOINED),
    paper=by_paper,
    audited=audited,
    cluster="template",
    cell=("template",),
)


def cuts(item: Any, output: Output, conjunctions: Sequence[str]) -> list[int | None]:
    """Return where the second clause starts in each of the two translations, or None where that is unclear.

    `conjunctions` are the target language's.
    """
    english = AND if output.language.conjunction in conjunctions else OTHERS
    sentences = [each for each in (item.source, item.variant, item.third) if each]
    shared = min(Postfix.similarity(item.source, each) for each in sentences)  # characters at the end
    return [
        _cut(sentence, shared, english, output.translations[sentence], tuple(conjunctions))
        for sentence in sentences[:2]
    ]


def same_second_clause(item: Any, output: Output, conjunctions: Sequence[str]) -> Verdict:
    """Judge whether the second clause stays."""
    first, second = cuts(item, output, conjunctions)
    if first is None or second is None:
        return Verdict(None, "The boundary between the two clauses cannot be found in a translation.")
    translation, variant_translation = output.of_pair(item)
    a, b = translation[first:].strip(), variant_translation[second:].strip()
    if is_empty(a) and is_empty(b):
        return Verdict(None, "Nothing follows the conjunction.")
    verdict = pairs.agree(a, b)
    return other_clause(a, b) if verdict.value is False else verdict


def _cut(
    source: str, shared: int, english: tuple[str, ...], translation: str, conjunctions: tuple[str, ...]
) -> int | None:
    """Find the end of the conjunction that corresponds to the source's clause boundary."""
    found = [each for each in any_of(conjunctions).finditer(translation) if each.start()]
    theirs = [each.start() for each in any_of(english).finditer(source) if each.start()]
    # The boundary is in the part that the pair shares. An "and" after a comma is the likeliest.
    boundaries = [place for place in theirs if place >= len(source) - shared]
    if not found or not boundaries:
        return found[0].end() if len(found) == 1 else None
    boundary = next((place for place in boundaries if _follows_comma(source, place)), boundaries[0])
    places = [length(translation[: each.start()]) for each in found]
    if len(found) == len(theirs) and SHORTEST <= places[theirs.index(boundary)] / boundary <= LONGEST:
        return found[theirs.index(boundary)].end()

    # The translation has lost or gained a conjunction, so each goes with the English one in its place.
    scale = min(max(length(translation) / len(source), USUAL[0]), USUAL[1])
    near = [
        each
        for each, place in zip(found, places, strict=True)
        if min(theirs, key=lambda own: abs(own * scale - place)) == boundary
        and CLOSE <= place / (boundary * scale) <= 1 / CLOSE
    ]
    if len(near) > 1:
        near = [each for each in near if _follows_comma(translation, each.start())]
    return near[0].end() if len(near) == 1 else None


def _follows_comma(text: str, place: int) -> bool:
    return text[:place].rstrip().endswith((",", ";", "，", "、", "،"))
