"""A corpus file, of sentences or of bracketed trees, and the sample of it to work on."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from nltk import Tree

from paradox.errors import InputError
from paradox.io.files import read_lines
from paradox.text.sentences import detokenise, draw, fingerprint, plain_characters

WORDS = range(5, 31)
DEEPEST = 200
EXAMPLES = Path(__file__).with_name("examples.trees")  # written for the book
_TREE_START = re.compile(r"\s*\(\s*(\(|[A-Z][A-Z0-9=-]*\s*(\(|$))")
_FAILED_PARSE = re.compile(r"\s*(\([\s()]{0,6}(ROOT|TOP|S1)?[\s()]{0,6}\)|SENTENCE_SKIPPED_OR_UNPARSABLE)\s*")
_PENN_TAGS = {"NN", "NNS", "DT", "PRP", "IN", "JJ", "VB", "VBD", "VBZ"}
_PLAIN = re.compile(r"[A-Z][A-Za-z0-9À-ÿ ,;:.%$€£&/()'’‘\"“”!?°µ–-]*[.?!][\"”]?")


def is_sentence(text: str) -> bool:
    """Whether it looks like running prose of a length that parses well, and not a title, menu or table."""
    words = text.split()
    return (
        len(words) in WORDS
        and bool(_PLAIN.fullmatch(text))
        and sum(word[0].isupper() for word in words[1:]) <= 0.4 * len(words)
        and max(map(len, words)) <= 40
    )


def sample(sentences: Sequence[str], size: int, seed: int) -> list[int]:
    """Draw the places of `size` distinct sentences. A larger sample holds a smaller, whose parses serve."""
    places = {fingerprint(text): place for place, text in reversed(list(enumerate(sentences)))}
    return [places[key] for key in sorted(places, key=lambda key: draw(seed, "corpus", key))[:size]]


def read_corpus(path: Path) -> tuple[list[str], list[Tree] | None]:
    """Return the plain sentences, and their trees if the file holds trees."""
    lines = read_lines(path, encoding="")
    filled = [line for line in lines if line.strip() and not line.startswith("*x*")]  # the Treebank's notice
    if not filled:
        raise InputError(f"{path} is empty. Give English text, one sentence per line, or bracketed trees.")
    if filled[0].startswith("{") and '_parse"' in filled[0]:
        brackets = _in_json(lines, path)
    elif _TREE_START.match(next((line for line in filled if not _FAILED_PARSE.fullmatch(line)), "((")):
        brackets = _balanced(list(map(_escaped, lines)), path)
    else:
        return [detokenise(plain_characters(line)) for line in lines], None
    trees = [read_tree(plain_characters(text), f"{path}, line {line}") for line, text in brackets]
    tags = {tag for tree in trees[:200] if tree for _, tag in tree.pos()}
    if tags and not tags & _PENN_TAGS:
        raise InputError(
            f"The words in {path} have part-of-speech tags such as {min(tags)}, and not the Penn Treebank's "
            "NN, DT or VBZ. Parse with a tagger, or give plain sentences."
        )
    return [text_of(tree.leaves()) for tree in trees], trees


def read_tree(text: str, place: str = "A tree") -> Tree:
    """Parse a tree, and drop its wrapper, function tags and empty elements, so that trees compare."""
    try:
        tree = Tree.fromstring(text)
        if tree.height() > DEEPEST:
            raise RecursionError
        cleaned = _cleaned(tree)
    except ValueError as error:
        cause = " ".join(str(error).splitlines()[0].removeprefix("Tree.read():").split())
        raise InputError(f"{place}: not a bracketed tree ({cause}). Write (S (NP (PRP We)) ...).") from None
    except RecursionError:
        raise InputError(f"{place}: the tree is over {DEEPEST} levels deep. Remove it.") from None
    while len(cleaned) == 1 and cleaned.label() in ("", "ROOT", "TOP", "S1") and isinstance(cleaned[0], Tree):
        cleaned = cleaned[0]
    return cleaned


def _cleaned(tree: Tree) -> Tree:
    if any(isinstance(child, str) for child in tree):
        if len(tree) > 1:
            raise ValueError(f"the words under {tree.label()} have no part of speech each")
        return Tree(tree.label(), [] if tree.label() == "-NONE-" else list(tree))
    children = _with_hyphens_joined(list(filter(None, map(_cleaned, tree))))
    label = re.sub(r"(?<=\w)[-=|].*", "", tree.label())
    if label in ("NML", "ADJP") and len(children) == 1 < len(tree):  # it held just the parts of that word
        return children[0]
    return Tree(label, children)


def _with_hyphens_joined(nodes: list[Tree]) -> list[Tree]:
    """Make one word of "well", "-" and "known", which newer parsers split. It keeps its last part's tag."""
    while place := next((n for n, node in enumerate(nodes[1:-1], 1) if node.label() == "HYPH"), 0):
        left, hyphen, right = nodes[place - 1 : place + 2]
        *before, (start, _) = left.pos()
        first = right.leaf_treeposition(0)
        right[first] = start + hyphen.leaves()[0] + right[first]
        nodes[place - 1 : place + 1] = [Tree(tag, [word]) for word, tag in before]
    return nodes


def _escaped(line: str) -> str:
    """Write round brackets that are words as the Treebank does, and a failed parse as an empty tree."""
    if _FAILED_PARSE.fullmatch(line):
        return "()"
    line = re.sub(r"\((?:\(|-LRB-|PUNCT) \(\)", "(-LRB- -LRB-)", line)
    return re.sub(r"\((?:\)|-RRB-|PUNCT) \)\)", "(-RRB- -RRB-)", line)


def text_of(tokens: Sequence[str]) -> str:
    """Join a tree's tokens into plain text."""
    text = re.sub(r" [’ʼ](?=(?:s|re|ve|ll|d|m)?(?: |$))", " '", " ".join(tokens).replace("\\/", "/"))
    return detokenise(re.sub(r"\b([Cc]an) not\b", r"\1not", text))


def _in_json(lines: list[str], path: Path) -> Iterator[tuple[int, str]]:
    """Yield (line, brackets) from SNLI's layout."""
    for number, line in enumerate(lines, 1):
        try:
            cells = json.loads(line).items() if line.strip() else ()
        except (ValueError, AttributeError):
            raise InputError(f"{path}, line {number}: not a JSON object. Remove or fix it.") from None
        for key, text in cells:
            if re.fullmatch(r"sentence\d_parse", key):
                yield number, str(text)


def _balanced(lines: list[str], path: Path) -> Iterator[tuple[int, str]]:
    """Yield (first line, brackets) for each tree, which can take one line or several."""
    start = depth = 0
    parts: list[str] = []
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith("*x*"):
            start = start if parts else number
            parts.append(line)
            depth += line.count("(") - line.count(")")
            if depth <= 0:
                yield start, " ".join(parts)
                depth, parts = 0, []
    if parts:
        raise InputError(f"{path}, line {start}: this tree's brackets never close. Fix or remove it.")
