"""The ten semi-natural frames: which phrases fit them, and the sentences that they make."""

import dataclasses
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nltk import Tree

from paradox.suites import grammar
from paradox.suites.corpus.fragments import brackets, matches
from paradox.suites.corpus.reading import text_of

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


@dataclass(frozen=True)
class Filled:
    """A frame with its phrase and a noun for a person."""

    template: int
    phrases: tuple[str | None, str | None]  # for a singular and a plural noun
    plural: bool
    noun: str

    def text(self, singular: str = "", plural: str = "") -> str:
        """Write the sentence, without a capital. The noun takes the relative clause that agrees with it."""
        frame, phrase = FRAMES[self.template][0], self.phrases[self.plural] or ""
        noun = f"{self.noun} {plural if self.plural else singular}".strip()
        if frame == _IS_READ and re.search(r", (which|who|that)\b", phrase):
            phrase += ","
        return frame.format(noun=noun, phrase=phrase, reads="read" if self.plural else "reads")

    def nouns(self) -> list[str]:
        """Return the nouns that could stand in it."""
        return grammar.vocabulary()["People_pl" if self.plural else "People_sg"]

    def about(self, noun: str) -> "Filled":
        """Return a copy with that noun."""
        return dataclasses.replace(self, noun=noun)


def can_follow_a_subject(fragment: Tree) -> bool:
    """Whether some frame can put a subject before this VP."""
    return len(fragment) > 0 and fragment[0].label() in _HELPERS


def instances(fragment: Tree, trees: Sequence[Tree]) -> Iterator[tuple[str | None, str | None] | None]:
    """Yield each occurrence's text for a singular and a plural noun, or None if it cannot stand alone."""

    def visit(node: Tree, above: list[Tree]) -> Iterator[tuple[str | None, str | None] | None]:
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


def _phrases(node: Tree, starts_sentence: bool) -> tuple[str | None, str | None] | None:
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
