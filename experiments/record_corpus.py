"""Run `paradox suite` on real text, and record what it finds, how good its parser is, and how it scales.

    python experiments/record_corpus.py runs/corpus

The text is the OPUS sentences among the project's sources. It needs the extra `parser`, and NLTK's sample
of the Penn Treebank. `grammaticality.tsv` holds a model's labels for the sentences that it writes to
to-label.tsv, by their hash.
"""

import hashlib
import itertools
import shutil
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import pandas as pd
from nltk import Tree
from nltk.corpus import treebank

import speed_page
from machine import machine
from paradox import languages
from paradox.sources import authors, parallel
from paradox.study import results
from paradox.suites.corpus import build, fragments, frames, parsing, reading
from paradox.text.files import read_table, write_lines, write_table
from paradox.training.cleaning import is_adult

SAMPLE, LABELLED, SEED = 20_000, 100, 1


def run(out: Path) -> build.Built:
    files, pairs = authors.release(), [pair[:2] for pair in parallel.mt_idioms()]
    for k in range(20):
        pairs += authors.aligned(files, f"substitutivity/natural/{k}-1.en", f"substitutivity/natural/{k}.nl")
        pairs += authors.aligned(
            files, f"overgeneralisation/natural/{k}.en", f"overgeneralisation/natural/{k}.nl"
        )
    pairs = [pair for pair in pairs if not is_adult(*pair)]
    for side, code in enumerate(("en", "nl")):
        write_lines(out / f"opus.{code}", (pair[side] for pair in pairs))
    shutil.rmtree(out / "suite", ignore_errors=True)
    built = build.build(
        out / "opus.en", out / "suite", languages.load("nl"), out / "opus.nl", sample=SAMPLE, seed=SEED
    )
    signature = built.suite.signature() | {"lines": len(pairs), "trees": len(built.trees)}
    for name in ("fragments", "templates", "idioms"):
        results.record(f"suite-{name}", getattr(built, name), signature)
    results.record("suite-papers", papers(build.without_boilerplate(built.trees), built.fragments), signature)
    return built


def papers(trees: list[Tree], ranked: pd.DataFrame) -> pd.DataFrame:
    """Each of the paper's fragments: its rank among those at least as large, and its best extension's."""
    bank, rows = fragments.Treebank(trees), []
    for text in dict.fromkeys(frames.PAPERS):
        shape = Tree.fromstring(text)
        count, nodes = len(list(frames.instances(shape, trees))), fragments.size(shape)
        found = (each for _, each in bank.recurring(shape.label(), nodes))
        rank = 1 + sum(1 for _ in itertools.takewhile(count.__lt__, found))
        grown = ranked[[fragments.matches(shape, Tree.fromstring(each)) for each in ranked["fragment"]]]
        rows.append((text, nodes, count, rank, len(grown), grown["rank"].min()))
    return pd.DataFrame(rows, columns=["fragment", "nodes", "count", "rank", "extensions", "best"])


def grammaticality(built: build.Built, out: Path) -> None:
    """Of sentences that the pipeline made: four fifths in frames, and the rest with a natural conjunct."""
    items = built.suite.items
    made = items[
        (items["data"] == "semi_natural")
        | ((items["data"] == "natural") & (items["test"] == "systematicity"))
    ]
    made = made.drop_duplicates("source").sample(frac=1, random_state=SEED + 1)
    natural = made["data"] == "natural"
    drawn = pd.concat([made[~natural].head(LABELLED * 4 // 5), made[natural].head(LABELLED // 5)])
    drawn = drawn.assign(
        id=["s" + hashlib.sha256(text.encode()).hexdigest()[:10] for text in drawn["source"]]
    )
    write_table(out / "to-label.tsv", drawn[["id", "source"]])
    labels = read_table(Path(__file__).with_name("grammaticality.tsv")).set_index("id")
    if set(labels.index) != set(drawn["id"]):
        sys.exit(f"The sample is new. Label {out / 'to-label.tsv'} in grammaticality.tsv, and run again.")
    table = drawn[["id", "test", "data", "template"]].join(labels, on="id")
    results.record("suite-grammaticality", table, built.suite.signature() | {"labels": "model-labelled"})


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

    grafts, rows = [graft(random.choice(trees)) for _ in range(100_000)], []
    for count in (10_000, 100_000):
        start = time.process_time()
        fragments.Treebank(grafts[:count]).ranked()
        rows.append((count, time.process_time() - start))
    results.record("speed-fragments", pd.DataFrame(rows, columns=["trees", "seconds"]), machine())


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


def parser() -> None:
    """Labelled brackets, with punctuation, on sections 0 and 1 of the Treebank. It trained on 2 to 21."""
    gold = [reading.read_tree(str(tree)) for tree in treebank.parsed_sents()]
    gold = Random(SEED).sample([tree for tree in gold if len(tree.leaves()) in reading.WORDS], 150)
    loaded, rows = parsing.parser(parsing.model_folder()), []
    for overparsing in (21, parsing.OVERPARSING):
        loaded.set_parser_options(nbest=1, overparsing=overparsing)
        start = time.process_time()
        found = [
            reading.read_tree(str(loaded.parse(tree.leaves(), rerank=False)[0].ptb_parse)) for tree in gold
        ]
        speed, pairs = (
            len(gold) / (time.process_time() - start),
            list(zip(map(_brackets, gold), map(_brackets, found), strict=True)),
        )
        rows.append(
            (
                overparsing,
                speed,
                2 * sum((a & b).total() for a, b in pairs) / sum((a + b).total() for a, b in pairs),
            )
        )
    results.record(
        "speed-parser",
        pd.DataFrame(rows, columns=["overparsing", "speed", "f1"]),
        machine() | {"sentences": len(gold)},
    )


if __name__ == "__main__":
    made = run(Path(sys.argv[1]))
    grammaticality(made, Path(sys.argv[1]))
    growth(made.trees)
    parser()
    speed_page.write()
