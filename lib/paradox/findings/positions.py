"""Does a translation flip because a word has changed, or because the later words have moved?

This measure was committed before the record was made. A variant differs from its source in up to four ways:
its English words, the positions of the English that follows them, the Dutch words of its first clause, and
the positions of the Dutch that follows those. An intervention gives desk-large some of these from the
variant, and the rest from the source. It flips if the greedy translation of the second clause changes.
Around a synonym the whole translation is compared, so only the two English changes apply.

The items are natural ones of the paper's suite. The claim, for each kind of test, is that keeping the later
positions removes some flips. Its interval covers the choice of templates, or of synonyms.
"""

import functools
from collections.abc import Sequence

import pandas as pd

from paradox import languages, systems
from paradox.findings import computes, desk, read
from paradox.findings.verdict import Part
from paradox.languages import Language
from paradox.names import TESTS
from paradox.results.margins import conjuncts
from paradox.scoring.statistics import Estimate, mean
from paradox.systems.network import EncoderDecoder
from paradox.text.words import differing

MODEL, SEED = "desk-large", 41
ENGLISH_WORDS, ENGLISH_POSITIONS = "English words", "English positions"
DUTCH_WORDS, DUTCH_POSITIONS = "Dutch words", "Dutch positions"
CHANGES = (ENGLISH_WORDS, ENGLISH_POSITIONS, DUTCH_WORDS, DUTCH_POSITIONS)
EVERYTHING, WORDS, POSITIONS = "everything", "words alone", "positions alone"
INTERVENTIONS = {
    EVERYTHING: set(CHANGES),
    WORDS: {ENGLISH_WORDS, DUTCH_WORDS},
    POSITIONS: {ENGLISH_POSITIONS, DUTCH_POSITIONS},
    **{f"{change} alone": {change} for change in CHANGES},
    **{f"all but {change}": set(CHANGES) - {change} for change in (ENGLISH_POSITIONS, DUTCH_POSITIONS)},
}


def positions_as_in(own: list[str], other: list[str]) -> tuple[int, ...]:
    """Return positions for the subwords of `own`, such that those it shares with `other` stand as there.

    The subwords that differ are spread over the room that is left, with gaps or with shared positions.
    """
    start, changed, others, end = differing(own, other)
    spread = [len(start) + place * len(others) // len(changed) for place in range(len(changed))]
    return (*range(len(start)), *spread, *range(len(other) - len(end), len(other)))


def first_clause(model: EncoderDecoder, sentence: str, language: Language) -> list[str] | None:
    """Return the subwords of a greedy translation up to its conjunction, or None if the rule finds none."""
    pieces = model.greedy(model.pieces(sentence))
    parts = conjuncts(model.text(pieces), language)
    starts = (pieces[:count] for count in range(len(pieces)))
    return next((each for each in starts if parts and f"{model.text(each)} " == parts[0]), None)


def flips(model: EncoderDecoder, pair: Sequence[str], prefixes: Sequence[list[str]]) -> dict[str, bool]:
    """Say whether each intervention flips what follows the prefix. Both lists have the source's first."""
    english, greedy = [model.pieces(each) for each in pair], functools.cache(model.greedy)

    def written(changes: set[str]) -> str:
        words, places = english[ENGLISH_WORDS in changes], english[ENGLISH_POSITIONS in changes]
        prefix, prefix_places = prefixes[DUTCH_WORDS in changes], prefixes[DUTCH_POSITIONS in changes]
        positions = positions_as_in(words, places), positions_as_in(prefix, prefix_places)
        return model.text(greedy(tuple(words), positions[0], tuple(prefix), positions[1]))

    return {name: written(changes) != written(set()) for name, changes in INTERVENTIONS.items()}


@computes("positions-items", 8, sample={"tests": ["systematicity"], "templates": desk.TEMPLATES})
def measure(tests: Sequence[str] = TESTS[:2], templates: desk.Templates = None) -> pd.DataFrame:
    """Return one row per item: `condition cluster line`, and 1 for each intervention that flips it."""
    model, dutch, rows = EncoderDecoder.load(systems.MODELS / MODEL), languages.load("nl"), []
    items = pd.concat(desk.of_templates(desk.natural_items(test, SEED), templates).items for test in tests)
    for item in items.query("held_out").itertuples():
        pair, is_synonym = (item.source, item.variant), item.condition == "sentence"
        prefixes = [[] if is_synonym else first_clause(model, each, dutch) for each in pair]
        if prefixes[0] is not None and prefixes[1] is not None:
            key = {"condition": item.condition, "cluster": item.word or item.template, "line": item.line}
            rows.append(key | flips(model, pair, (prefixes[0], prefixes[1])))
    return pd.DataFrame(rows).astype(dict.fromkeys(INTERVENTIONS, int))


def shares(*conditions: str) -> pd.DataFrame:
    """Return the share of flips in each cluster (rows), under each intervention (columns)."""
    items = read("positions-items").query("condition in @conditions")
    return items.groupby(["cluster", "condition"])[list(INTERVENTIONS)].mean().groupby("cluster").mean()


def removed(table: pd.DataFrame, intervention: str = WORDS) -> Estimate:
    """Estimate by how much an intervention has fewer flips than the test itself, from some `shares`."""
    return mean(table[EVERYTHING] - table[intervention])


def claims() -> dict[str, list[Part]]:
    """Measure the parts of each claim."""
    what = "share of flips, as tested minus with the positions kept"
    return {
        "positions_clauses": [Part(what, removed(shares("s1_prime", "s3")))],
        "positions_synonyms": [Part(what, removed(shares("sentence")))],
    }
