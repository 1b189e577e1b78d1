"""Test items from filled frames, and from the corpus's own sentences."""

import re
from collections.abc import Iterator, Sequence
from random import Random

import pandas as pd
from nltk import Tree

from paradox.languages import Language
from paradox.suites import generated, grammar
from paradox.suites.corpus.fragments import Filled, Phrase, runs_on, uncapitalised
from paradox.suites.corpus.reading import sample, text_of
from paradox.suites.suite import Item, Place, conjunction_items, replacement_items, synonym_items
from paradox.text.idioms import idioms_in

FREQUENT, NON_LITERAL = 200, 0.8  # the paper's filter on idioms
Phrases = Sequence[Phrase]


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _people(plural: bool) -> list[str]:
    return grammar.vocabulary()["People_pl" if plural else "People_sg"]


def fill(template: int, phrases: Phrases, size: int, random: Random) -> list[Filled]:
    """Put each phrase in the frame at most once, with a random noun of a number that it allows."""
    filled = []
    for each in random.sample(phrases, min(size, len(phrases))):
        plural = random.choice([plural for plural in (False, True) if each[plural]])
        filled.append(Filled(template, each, plural, random.choice(_people(plural))))
    return filled


def semi_natural(template: int, phrases: Phrases, language: Language, size: int, seed: int) -> Iterator[Item]:
    """Yield the items of all three tests for one frame."""

    def cell(word: str = "") -> Iterator[tuple[Place, Filled, Random]]:
        random = Random(f"{seed} {template} {word}")
        for line, filled in enumerate(fill(template, phrases, size, random), 1):
            yield ("semi_natural", str(template), word, line), filled, random

    for place, filled, random in cell():
        others = [noun for noun in _people(filled.plural) if noun != filled.noun]
        other = filled._replace(noun=random.choice(others))
        yield from replacement_items(place, _capital(filled.text()), _capital(other.text()))
        yield from _conjoined(place, random.choice(grammar.TEMPLATES), filled.text(), random)
    for pair in generated.synonyms(language).itertuples():
        for place, filled, _ in cell(pair.british):
            texts = (
                filled.text(pair.singular.replace("{}", word), pair.plural.replace("{}", word))
                for word in (pair.british, pair.american)
            )
            british, american = map(_capital, texts)
            yield from synonym_items(place, british, american)
    for row in generated.idioms(language).itertuples():
        clause = f'that said "{row.quotation.removesuffix(".")}"'
        for place, filled, _ in cell(row.idiom) if row.quotation != row.idiom else ():
            yield Item("idioms", "literal", *place, _capital(filled.text(clause, clause)))


def _conjoined(place: Place, first: int, second_conjunct: str, random: Random) -> list[Item]:
    s1 = grammar.sample(first, random)
    s3 = grammar.sample(random.choice([each for each in grammar.TEMPLATES if each != first]), random)
    trees = (s1, grammar.replace_noun(s1, grammar.nouns(s1)[-1], random), s3)
    triple = (f"{grammar.sentence(tree)[:-1]}, and {second_conjunct}" for tree in trees)
    return conjunction_items(place, *triple)


def second_conjuncts(trees: Sequence[Tree], size: int, seed: int) -> Iterator[Item]:
    """Yield items with a statement from the corpus after a synthetic sentence of the cell's template."""
    random = Random(f"{seed} second conjuncts")
    statements = [tree for tree in trees if _is_statement(tree) and not runs_on(tree)]
    drawn = random.sample(statements, min(len(statements), size * len(grammar.TEMPLATES)))
    for number, tree in enumerate(drawn):
        line, template = divmod(number, len(grammar.TEMPLATES))
        text = text_of([uncapitalised(*tree.pos()[0]), *tree.leaves()[1:]])
        yield from _conjoined(("natural", str(template + 1), "", line + 1), template + 1, text, random)


def _is_statement(tree: Tree) -> bool:
    if tree.label() != "S" or [getattr(child, "label", str)() for child in tree] != ["NP", "VP", "."]:
        return False
    tags = [tag for _, tag in tree.pos()]
    return (
        tree[1].pos()[0][1] in ("VBZ", "VBP", "VBD", "MD")
        and tree.leaves()[-1] == "."
        and not {":", "``", "''"} & {*tags}
        and tags.count(".") == 1
    )


def synonyms(sentences: Sequence[str], language: Language, size: int, seed: int) -> Iterator[Item]:
    """Yield the sentences with either word of a pair, once with each."""
    lowered = [sentence.lower() for sentence in sentences]
    for pair in generated.synonyms(language).itertuples():
        both = sorted({pair.british.lower(), pair.american.lower()}, key=len, reverse=True)
        pattern = re.compile(rf"(?i)(\ban? )?(?<![\w-])({'|'.join(map(re.escape, both))})(?=s?\b)")
        candidates = (sentences[at] for at, text in enumerate(lowered) if both[0] in text or both[-1] in text)
        found = list(filter(pattern.search, candidates))
        for line, at in enumerate(sample(found, size, seed), 1):
            british, american = (_respelt(found[at], pattern, word) for word in (pair.british, pair.american))
            yield from synonym_items(("natural", "", pair.british, line), british, american)


def _respelt(sentence: str, pattern: re.Pattern[str], word: str) -> str:
    def replace(match: re.Match[str]) -> str:
        article, found = match.groups("")
        if found.lower() == word.lower():
            return match.group()
        article = article and article[0] + ("n " if word[0] in "aeiou" else " ")
        if found.isupper():
            return article + word.upper()
        return article + (_capital(word) if found[0].isupper() else word)

    return pattern.sub(replace, sentence)


def idiom_uses(
    sentences: Sequence[str], references: Sequence[str] | None, language: Language
) -> pd.DataFrame:
    """Return a row for each sentence and idiom in it: `idiom source reference literal`."""
    found = idioms_in(pd.Series(sentences, dtype=object), list(language.idioms), regular=True)
    rows = [
        (idiom, sentences[at], references[at] if references else "")
        for at, idioms in enumerate(found)
        for idiom in idioms
    ]
    uses = pd.DataFrame(rows, columns=["idiom", "source", "reference"]).drop_duplicates(["idiom", "source"])
    literal = [
        any(word.lower() in row.reference.lower() for word in language.idioms[row.idiom])
        for row in uses.itertuples()
    ]
    return uses.assign(literal=pd.Series(literal, uses.index, bool))


def idiom_filter(uses: pd.DataFrame, language: Language, frequent: int, has_references: bool) -> pd.DataFrame:
    """Return `idiom count non_literal kept`. Without references to show the meaning, all are kept."""
    counts = uses["idiom"].value_counts().reindex(list(language.idioms), fill_value=0)
    shares = (1 - uses[uses["reference"] != ""].groupby("idiom")["literal"].mean()).reindex(counts.index)
    kept = (counts >= frequent) & (shares > NON_LITERAL) if has_references else True
    return pd.DataFrame({"count": counts, "non_literal": shares, "kept": kept}).reset_index(names="idiom")


def idioms(uses: pd.DataFrame, size: int, seed: int) -> Iterator[Item]:
    """Yield up to `size` natural items per idiom, of the uses that are not literal."""
    for idiom, rows in uses[~uses["literal"]].groupby("idiom", sort=False):
        for line, row in enumerate(rows.iloc[sample(list(rows["source"]), size, seed)].itertuples(), 1):
            yield Item("idioms", "literal", "natural", "", idiom, line, row.source, reference=row.reference)
