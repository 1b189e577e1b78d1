"""How good is the parser of `paradox suite`, and how does the ranking of fragments scale?

    python -m experiments.benchmarks.suites runs/corpus

The folder is that of `experiments.suite`, whose parses are cached. It needs the extra `parser`, and
NLTK's sample of the Penn Treebank.
"""

import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import pandas as pd
from nltk import Tree
from nltk.corpus import treebank

from experiments.benchmarks.results import save
from experiments.suite import SAMPLE, SEED
from paradox.suites.corpus import fragments, parsing, reading
from paradox.text.files import read_lines

TREES = (10_000, 100_000)


def real_trees(out: Path) -> list[Tree]:
    sentences = list(filter(reading.is_sentence, read_lines(out / "opus.en")))
    drawn = [sentences[at] for at in reading.sample(sentences, SAMPLE, SEED)]
    return [reading.read_tree(text) for text in parsing.parse(drawn) if text]


def growth(trees: list[Tree]) -> None:
    """Parsing more takes hours, so these are real trees with a phrase swapped for another tree's."""
    random, phrases = Random(SEED), defaultdict(list)
    for node in (node for tree in trees for node in tree.subtrees(lambda node: node.height() > 2)):
        phrases[node.label()].append(node)

    def graft(node: Tree) -> Tree:
        if node.height() == 2:
            return node
        if random.random() < 0.3:
            return random.choice(phrases[node.label()])
        children, place = list(node), random.randrange(len(node))
        return Tree(node.label(), [*children[:place], graft(children[place]), *children[place + 1 :]])

    grafts, rows = [graft(random.choice(trees)) for _ in range(max(TREES))], []
    for count in TREES:
        start = time.process_time()
        fragments.Treebank(grafts[:count]).ranked()
        rows.append((count, time.process_time() - start))
    save("fragments", pd.DataFrame(rows, columns=["trees", "seconds"]))


def _brackets(tree: Tree) -> Counter[tuple[str, int, int]]:
    spans: Counter[tuple[str, int, int]] = Counter()

    def visit(node: Tree, start: int) -> int:
        if isinstance(node[0], str):
            return start + 1
        end = start
        for child in node:
            end = visit(child, end)
        spans[node.label(), start, end] += 1
        return end

    visit(tree, 0)
    return spans


def bracket_f1(gold: list[Tree], found: list[Tree]) -> float:
    """Return the F1 of the labelled brackets, over all sentences together."""
    pairs = list(zip(map(_brackets, gold), map(_brackets, found), strict=True))
    shared = sum((right & given).total() for right, given in pairs)
    return 2 * shared / sum(right.total() + given.total() for right, given in pairs)


def parser() -> None:
    """Labelled brackets, with punctuation, on sections 0 and 1 of the Treebank. It trained on 2 to 21."""
    gold = [reading.read_tree(str(tree)) for tree in treebank.parsed_sents()]
    gold = Random(SEED).sample([tree for tree in gold if len(tree.leaves()) in reading.WORDS], 150)
    loaded, rows = parsing.parser(parsing.model_folder()), []
    for search, overparsing in (("its default", 21), ("ours", parsing.OVERPARSING)):
        loaded.set_parser_options(nbest=1, overparsing=overparsing)
        start = time.process_time()
        found = [
            reading.read_tree(str(loaded.parse(tree.leaves(), rerank=False)[0].ptb_parse)) for tree in gold
        ]
        speed = len(gold) / (time.process_time() - start)
        rows.append((search, len(gold), speed, bracket_f1(gold, found)))
    save("parser", pd.DataFrame(rows, columns=["search", "sentences", "a second", "F1"]))


if __name__ == "__main__":
    growth(real_trees(Path(sys.argv[1])))
    parser()
