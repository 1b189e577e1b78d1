"""Tree fragments, and the ten semi-natural frames that the phrases of a fragment's shape fill.

A tree-substitution fragment is a connected piece of a tree that keeps all of a node's children, or none.
"""

import heapq
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from nltk import Tree

from paradox.suites.corpus.reading import text_of

ROOTS = ("NP", "VP")
SMALLEST, TOP = 15, 100  # non-terminals, and fragments kept of each root

Phrase = tuple[str | None, str | None]  # its text for a singular and a plural noun, where it allows one

_A = "(NP (NP) (PP (IN) (NP (NP) (PP (IN) (NP (NP) (PP (IN) (NP)))))))"
# The paper speaks of five NP fragments, and its templates show four shapes: the first serves twice.
# Relative clauses are written the Penn Treebank's way.
PAPERS = [
    "(VP (TO) (VP (VB) (NP (NP) (PP (IN) (NP (NP) (PP (IN) (NP)))))))",
    "(VP (VBP) (VP (VBG) (S (VP (TO) (VP (VB) (S (VP (TO) (VP))))))))",
    "(VP (VB) (NP (NP) (PP (IN) (NP))) (PP (IN) (NP (NP) (PP (IN) (NP)))))",
    _A,
    "(NP (NP (DT) (NN)) (PP (IN) (NP (NP) (SBAR (WHNP (WDT)) (S (VP))))))",
    "(NP (NP) (PP (IN) (NP (NP) (,) (SBAR (WHNP (WDT)) (S (VP))))))",
    _A,
    "(NP (NP) (SBAR (S (VP (TO) (VP (VB) (NP (NP) (PP (IN) (NP))))))))",
]
_READS = "the {noun} {reads} an article about {phrase}."
_IS_READ = "an article about {phrase} is read by the {noun}."
_HEAR = "did the {noun} hear about {phrase}?"
# Each template's frame, and the place of its fragment among the eight.
FRAMES = {
    **{template: ("the {noun} {phrase}.", template - 1) for template in (1, 2, 3)},
    **{4: (_READS, 3), 5: (_READS, 4), 6: (_IS_READ, 3), 7: (_IS_READ, 5)},
    **{8: (_HEAR, 6), 9: (_HEAR, 4), 10: (_HEAR, 7)},
}
# What goes before a verb phrase that starts with this tag, after a singular and a plural subject.
_HELPERS = {
    "TO": ("wants ", "want "), "VBG": ("is ", "are "), "VBZ": ("", None), "VBP": (None, ""), "VB": (None, ""),
    "VBD": ("", ""), "MD": ("", ""),
}  # fmt: skip
_IN_FULL = {"am": "are", "'m": "are", "'re": "are", "be": "are", "'ve": "have", "'ll": "will"}
# Words that need the subject or the negation of their own sentence, and marks that may open elsewhere.
_BOUND = re.compile(
    r"\w+sel(f|ves)|any(thing|one|body|more)?|ever|either|yet|own|-\w+-|[^\w,%$'].*|''?|.*/.*"
)
_ODD_LABELS = {"FRAG", "X", "UCP", "FW", "SYM", "PRN"}
_TITLES = ("Mr.", "Mrs.", "Ms.", "Dr.", "St.")
_DETERMINED = ("DT", "PRP$", "NNP", "NNPS", "PDT")


def brackets(fragment: Tree) -> str:
    """Write a fragment as (NP (DT) (NN))."""
    return f"({' '.join([fragment.label(), *map(brackets, fragment)])})"


def size(fragment: Tree) -> int:
    """Count a fragment's nodes."""
    return 1 + sum(map(size, fragment))


def matches(fragment: Tree, tree: Tree | str) -> bool:
    """Whether `tree` starts with `fragment`."""
    if isinstance(tree, str) or fragment.label() != tree.label():
        return False
    return not len(fragment) or (len(fragment) == len(tree) and all(map(matches, fragment, tree)))


def rules(fragment: Tree) -> set[str]:
    """Return the grammar rules that a fragment uses."""
    return {str(rule) for rule in fragment.productions() if len(rule)}


class Treebank:
    """The trees' nodes in arrays, with the children of each side by side."""

    def __init__(self, trees: Iterable[Tree]) -> None:
        numbers: dict[tuple[str, ...], int] = {}
        productions, first = [], []
        nodes = [tree for tree in trees if tree]
        for node in nodes:  # which grows
            first.append(len(nodes))
            children = [] if isinstance(node[0], str) else list(node)
            key = (node.label(), *(child.label() for child in children))
            productions.append(numbers.setdefault(key, len(numbers)) if children else -1)
            nodes += children
        self.productions, self.first = np.array(productions, np.int32), np.array(first, np.int32)
        self.rules = list(numbers)

    def recurring(self, root: str, smallest: int = SMALLEST) -> Iterator[tuple[Tree, int]]:
        """Yield the fragments without words that recur, the most frequent first, each with its count.

        Comparing all pairs of trees is quadratic. But growing a fragment never makes it more frequent, so
        it is enough to keep growing the most frequent one. A fragment that always grows in the same way is
        left out for its larger self, as in Double-DOP (Sangati and Zuidema 2011).
        """
        rooted = [number for number, rule in enumerate(self.rules) if rule[0] == root]
        start = np.flatnonzero(np.isin(self.productions, rooted)).astype(np.int32)[:, None]
        queue: list[tuple[int, tuple[tuple[int, int], ...], np.ndarray]] = [(0, (), start)]
        while queue:
            _, steps, leaves = heapq.heappop(queue)  # `leaves` is (occurrences, the fragment's leaves)
            place = 0
            if steps:
                place, production = steps[-1]
                leaves = leaves[self.productions[leaves[:, place]] == production]
                children = np.arange(len(self.rules[production]) - 1, dtype=np.int32)
                below = self.first[leaves[:, [place]]] + children  # (occurrences, children)
                leaves = np.hstack([leaves[:, :place], below, leaves[:, place + 1 :]])
            found = self.productions[leaves]
            fixed = (found == found[:1]).all(0) & (found[:1] >= 0).all(0)
            # Leaves grow from left to right, so that each fragment is reached once.
            if fixed[:place].any():
                continue
            nodes = 1 + sum(len(self.rules[each]) - 1 for _, each in steps)
            if steps and nodes >= smallest and not fixed.any():
                yield self._fragment(root, steps), len(leaves)
            for at in range(place, leaves.shape[1]):
                for production, count in zip(*np.unique(found[:, at], return_counts=True), strict=True):
                    if production >= 0 and count > 1:
                        heapq.heappush(queue, (-int(count), (*steps, (at, int(production))), leaves))

    def _fragment(self, root: str, steps: Sequence[tuple[int, int]]) -> Tree:
        leaves = [fragment := Tree(root, [])]
        for place, production in steps:
            leaves[place].extend(Tree(label, []) for label in self.rules[production][1:])
            leaves[place : place + 1] = list(leaves[place])
        return fragment

    def ranked(self, smallest: int = SMALLEST, top: int = TOP) -> pd.DataFrame:
        """Return the `top` fragments of each root: `root rank count nodes fragment`."""
        rows = [
            (root, rank, count, size(fragment), brackets(fragment))
            for root in ROOTS
            for rank, (fragment, count) in enumerate(itertools.islice(self.recurring(root, smallest), top), 1)
        ]
        return pd.DataFrame(rows, columns=["root", "rank", "count", "nodes", "fragment"])


def diverse(candidates: Sequence[Tree], count: int) -> list[Tree]:
    """Pick the first candidate, and then each time the one that shares the fewest rules with any chosen."""

    def likeness(fragment: Tree) -> float:
        own = rules(fragment)
        return max((len(own & other) / len(own | other) for other in map(rules, chosen)), default=0)

    chosen: list[Tree] = []
    while len(chosen) < count and (left := [each for each in candidates if each not in chosen]):
        chosen.append(min(left, key=likeness))
    return chosen


class Filled(NamedTuple):
    """A frame with its phrase and a noun for a person."""

    template: int
    phrases: Phrase
    plural: bool
    noun: str

    def text(self, singular: str = "", plural: str = "") -> str:
        """Write the sentence, without a capital. The noun takes the relative clause that agrees with it."""
        frame, phrase = FRAMES[self.template][0], self.phrases[self.plural] or ""
        noun = f"{self.noun} {plural if self.plural else singular}".strip()
        if frame == _IS_READ and re.search(r", (which|who|that)\b", phrase):
            phrase += ","
        return frame.format(noun=noun, phrase=phrase, reads="read" if self.plural else "reads")


def can_follow_a_subject(fragment: Tree) -> bool:
    """Whether some frame can put a subject before this VP."""
    return len(fragment) > 0 and fragment[0].label() in _HELPERS


def instances(fragment: Tree, trees: Sequence[Tree]) -> Iterator[Phrase | None]:
    """Yield each occurrence's text for a singular and a plural noun, or None if it cannot stand alone."""

    def visit(node: Tree, above: list[Tree]) -> Iterator[Phrase | None]:
        if matches(fragment, node):
            is_first = all(parent[0] is child for parent, child in itertools.pairwise([*above, node]))
            yield _phrases(node, is_first) if _stands_alone(node, above, fragment) else None
        for child in node:
            if isinstance(child, Tree):
                yield from visit(child, [*above, node])

    for tree in trees:
        yield from visit(tree, [])


def runs_on(node: Tree) -> bool:
    """Whether a second sentence or a heading starts inside it, which a parser must somehow attach."""
    for (before, _), (word, tag) in itertools.pairwise(node.pos()):
        if word == before or (word.istitle() and not tag.startswith(("NNP", "JJ")) and word != "I"):
            return True
    return bool(re.search(r"[a-z][.?!] ?[A-Z]", " ".join(w for w in node.leaves() if w not in _TITLES)))


def _stands_alone(node: Tree, above: list[Tree], fragment: Tree) -> bool:
    tagged = node.pos()
    # What follows a comma is often a remark that the parser hung on the nearest phrase.
    if runs_on(node) or node.leaves()[:-1].count(",") > brackets(fragment).count("(,"):
        return False
    labels = {each.label() for each in node.subtrees()}
    if any(_BOUND.fullmatch(word.lower()) for word, _ in tagged) or labels & _ODD_LABELS:
        return False
    is_unfinished = tagged[-1][1] in ("IN", "TO", "DT", "CC", "PRP$")
    if is_unfinished or (above and above[0].label() in ("FRAG", "NP", "X")):
        return False
    if node.label() == "VP":  # under a question word or a relative pronoun, its object may be elsewhere
        clauses = (each for each in above if each.label() in ("SBAR", "SBARQ"))
        return not any(clause[0].label().startswith("WH") for clause in clauses)
    head = next(each for each in node.subtrees() if each.label() == "NP" and each[0].label() != "NP").pos()
    if len(head) == 1 and head[0][1] in ("DT", "PDT"):  # "all over the world"
        return False
    if head[0][0].lower() in ("a", "an", "this", "that") and head[-1][1] == "NNS":  # a verb, taken for a noun
        return False
    return head[0][1] in _DETERMINED or (head[-1][1] == "NNS" and len(head) > 1)


def _phrases(node: Tree, starts_sentence: bool) -> Phrase | None:
    (first, tag), *rest = node.pos()
    words = [word for word, _ in rest]
    if node.label() == "NP":
        first = uncapitalised(first, tag) if starts_sentence or tag == "DT" else first
        phrase = text_of([first, *words]).rstrip(" ,.")
        return phrase, phrase
    first = first.lower()
    if first in ("'s", "'d", "ca", "wo", "ai") or tag not in _HELPERS:
        return None
    phrase = text_of([_IN_FULL.get(first, first), *words]).rstrip(" ,.")
    helpers = {"was": ("", None), "were": (None, "")}.get(first, _HELPERS[tag])
    singular, plural = (None if helper is None else helper + phrase for helper in helpers)
    return singular, plural


def uncapitalised(word: str, tag: str) -> str:
    """Lower-case a sentence's first word, unless it has a capital anywhere."""
    return word if tag.startswith("NNP") or word == "I" or word[1:] != word[1:].lower() else word.lower()
