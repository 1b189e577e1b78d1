"""The suite that needs no download: seeded sentences from the templates."""

import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import pandas as pd

from paradox.errors import InputError
from paradox.io.files import read_table
from paradox.languages import Language
from paradox.suites import grammar
from paradox.suites.suite import Item, conjunction_items, replacement_items, synonym_items

LARGEST_CELL = 500  # as in the authors' files
T = TypeVar("T")

# Everyday nouns whose Dutch holds no idiom's keyword.
NOUNS = """apple ball bed bird book bread bridge cat chair cheese church city coffee dog door egg fish flower
garden horse house key kitchen letter milk moon rain river school shoe sun table tree window wine""".split()  # noqa: SIM905


_ANY_NOUN = {"singular": "that talks about the {}", "plural": "that talk about the {}"}


def synonyms(language: Language | None = None) -> pd.DataFrame:
    """Return the paper's pairs, or a word table's: `british american`, and the clauses `singular plural`."""
    cells = {"variant": "american", "sentence": "singular", "plural": "plural"}
    return _from_table("synonyms", language, cells, _ANY_NOUN)


def idioms(language: Language | None = None) -> pd.DataFrame:
    """Return the paper's idioms, or a word table's: `idiom`, a `quotation` with it, and any `control`."""
    cells = {"sentence": "quotation", "control": "control"}
    return _from_table("idioms", language, cells, {"control": ""})


@functools.cache
def _papers(name: str) -> pd.DataFrame:
    return read_table(Path(__file__).with_name(f"{name}.tsv"))


def _from_table(
    kind: str, language: Language | None, cells: dict[str, str], default: dict[str, str]
) -> pd.DataFrame:
    """Return the language's `synonyms` or `idioms`. `cells` maps its word table's columns to the paper's."""
    papers = _papers(kind)
    if not (language and language.english):
        return papers
    key = papers.columns[0]
    known = {row[key]: row for row in papers.to_dict("records")}
    rows = []
    for word in getattr(language, kind):
        given = {cells[cell]: text for cell, text in language.english.get(word, {}).items() if cell in cells}
        rows.append(default | known.get(word, {key: word}) | given)
        if lacking := [cell for cell, column in cells.items() if column not in rows[-1]]:
            raise InputError(
                f"The language has no {lacking[0]} for {word!r}. Add it, or correct the row's kind."
            )
    return pd.DataFrame(rows, columns=papers.columns)


def systematicity(size: int, seed: int) -> Iterator[Item]:
    """Yield `size` items for each template and condition."""
    for template in grammar.TEMPLATES:
        for line, tree, random in _trees(template, size, f"{seed} np vp"):
            positions = grammar.nouns(tree)
            np, vp = (grammar.replace_noun(tree, positions[i], random) for i in (0, -1))
            texts = map(grammar.sentence, (tree, np, vp))
            yield from replacement_items(("synthetic", str(template), "", line), *texts)
        # As in the authors' files, a cell's template is that of the second conjunct.
        for line, s2, random in _trees(template, size, f"{seed} conjunction"):
            first, other = random.sample(grammar.TEMPLATES, 2)
            s1, s3 = grammar.sample(first, random), grammar.sample(other, random)
            s1_prime = grammar.replace_noun(s1, grammar.nouns(s1)[-1], random)
            triple = (grammar.sentence(tree, s2) for tree in (s1, s1_prime, s3))
            yield from conjunction_items(("synthetic", str(template), "", line), *triple)


def substitutivity(size: int, seed: int, language: Language) -> Iterator[Item]:
    """Yield `size` pairs for each template and synonym."""
    for template in grammar.TEMPLATES:
        for pair in synonyms(language).itertuples():
            for line, tree, _ in _trees(template, size, f"{seed} {pair.british}"):
                frame = grammar.sentence(grammar.attach(tree, pair.singular, pair.plural))
                place = ("synthetic", str(template), pair.british, line)
                british, american = (frame.replace("{}", word) for word in (pair.british, pair.american))
                yield from synonym_items(place, british, american)


def idioms_in_templates(size: int, seed: int, language: Language) -> Iterator[Item]:
    """Yield `size` items for each template and idiom."""
    for template in grammar.TEMPLATES:
        for row in idioms(language).itertuples():
            clause = f'that said "{row.quotation.removesuffix(".")}"'
            for line, tree, _ in _trees(template, size, f"{seed} {row.idiom}"):
                text = grammar.sentence(grammar.attach(tree, clause, clause))
                yield Item("idioms", "literal", "synthetic", str(template), row.idiom, line, text)


def unsupportive(phrases: Iterable[str], size: int, seed: int) -> Iterator[Item]:
    """Yield `size` items per idiom, each between five random nouns and five more."""
    for idiom in phrases:
        random = Random(f"{seed} unsupportive {idiom}")
        lists = _distinct(functools.partial(random.sample, NOUNS, 10), size)
        for line, nouns in enumerate(lists, 1):
            text = " ".join([*nouns[:5], idiom, *nouns[5:]])
            yield Item("idioms", "literal", "unsupportive", "", idiom, line, text)


def items(tests: Iterable[str], size: int | None, seed: int, language: Language) -> Iterator[Item]:
    """Yield the items of the paper's `tests`. Without a `size`, a cell is as large as the authors'."""
    size = size or LARGEST_CELL
    for test in tests:
        if test == "systematicity":
            yield from systematicity(size, seed)
        elif test == "substitutivity":
            yield from substitutivity(size, seed, language)
        else:
            yield from idioms_in_templates(size, seed, language)
            yield from unsupportive(idioms(language)["idiom"], size, seed)


def _trees(template: int, size: int, cell: str) -> Iterator[tuple[int, Any, Random]]:
    """Yield (line, tree, random). Each cell has its own stream, so a smaller suite starts a larger one."""
    random = Random(f"{cell} {template}")
    for line, tree in enumerate(_distinct(lambda: grammar.sample(template, random), size), 1):
        yield line, tree, random


def _distinct(make: Callable[[], T], size: int) -> Iterator[T]:
    seen: set[str] = set()
    while len(seen) < min(size, LARGEST_CELL):
        if (key := repr(value := make())) not in seen:
            seen.add(key)
            yield value
