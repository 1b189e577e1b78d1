"""Random sentences from the ten synthetic templates, and the small edits that the tests make to them."""

from __future__ import annotations

import functools
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # NLTK takes a second to import, which scoring a file should not wait for
    from nltk import CFG, Nonterminal, Tree

TEMPLATES = range(1, 11)
Position = tuple[int, ...]


@functools.cache
def grammar() -> CFG:
    """Read the grammar of the ten templates."""
    from nltk import CFG

    return CFG.fromstring(Path(__file__).with_name("templates.cfg").read_text(encoding="utf-8"))


@functools.cache
def vocabulary() -> dict[str, list[str]]:
    """Return the words of each word class."""
    classes: dict[str, list[str]] = {}
    for rule in grammar().productions():
        if len(rule) == 1 and rule.is_lexical():
            classes.setdefault(str(rule.lhs()), []).append(rule.rhs()[0])
    return classes


def sample(template: int, random: Random) -> Tree:
    """Draw a derivation of the template in which no noun occurs twice."""
    from nltk import Nonterminal

    while True:
        tree: Tree = _expand(Nonterminal(f"S{template}"), random)
        lemmas = [_lemma(tree[position][0]) for position in nouns(tree)]
        if len(set(lemmas)) == len(lemmas):
            return tree


def nouns(tree: Tree) -> list[Position]:
    """Find the nouns for people. The first is in the subject, and the last in the verb phrase."""
    if tree.label() in ("People_sg", "People_pl", "Elite"):
        return [()]
    subtrees = [(place, child) for place, child in enumerate(tree) if not isinstance(child, str)]
    return [(place, *below) for place, child in subtrees for below in nouns(child)]


def replace_noun(tree: Tree, position: Position, random: Random) -> Tree:
    """Return a copy with another noun of the same class and number, one that the sentence lacks."""
    taken = {_lemma(word) for word in tree.leaves()}
    changed = tree.copy(deep=True)
    free = [word for word in vocabulary()[tree[position].label()] if _lemma(word) not in taken]
    changed[position][0] = random.choice(free)
    return changed


def attach(tree: Tree, singular: str, plural: str) -> Tree:
    """Return a copy with a relative clause on the object or, as in the paper, failing that on the subject."""
    positions = nouns(tree)
    changed = tree.copy(deep=True)
    noun = changed[positions[-1] if tree[positions[-1]].label() == "Elite" else positions[0]]
    noun.append(plural if noun.label() == "People_pl" else singular)
    return changed


def sentence(*trees: Tree) -> str:
    """Write a tree as plain text, or several conjoined as the paper does."""
    text = ", and ".join(" ".join(tree.leaves()) for tree in trees)
    return f"{text[0].upper()}{text[1:]}."


def _expand(symbol: Nonterminal | str, random: Random) -> Tree | str:
    from nltk import Tree

    if isinstance(symbol, str):
        return symbol
    rule = random.choice(grammar().productions(lhs=symbol))
    return Tree(str(symbol), [_expand(child, random) for child in rule.rhs()])


def _lemma(word: str) -> str:
    plurals = vocabulary()["People_pl"]
    return vocabulary()["People_sg"][plurals.index(word)] if word in plurals else word
