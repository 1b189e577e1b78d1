"""What `paradox suite` finds in real text: the OPUS sentences among the project's sources.

It needs the extra `parser`. The parses are cached, so only the first table takes an hour.
"""

import functools
import hashlib
import itertools
import tempfile
from pathlib import Path

import pandas as pd
from nltk import Tree

from paradox import languages
from paradox.findings import computes, desk, labels
from paradox.io import datasets
from paradox.io.files import write_lines
from paradox.suites.corpus import build, fragments
from paradox.training.corpus import is_adult

SAMPLE, LABELLED, SEED = 20_000, 100, 1


def opus_pairs() -> list[tuple[str, ...]]:
    """Return the English and the Dutch of the OPUS sentences, without adult content."""
    files = datasets.release()
    pairs: list[tuple[str, ...]] = [pair[:2] for pair in datasets.mt_idioms()]
    for number in range(20):
        synonym, idiom = f"substitutivity/natural/{number}", f"overgeneralisation/natural/{number}"
        pairs += datasets.aligned(files, f"{synonym}-1.en", f"{synonym}.nl")
        pairs += datasets.aligned(files, f"{idiom}.en", f"{idiom}.nl")
    return [pair for pair in pairs if not is_adult(*pair)]


@functools.cache
def built() -> build.Built:
    """Build the suite, as the command does."""
    pairs = opus_pairs()
    with tempfile.TemporaryDirectory() as folder:
        english, dutch, out = (Path(folder, name) for name in ("opus.en", "opus.nl", "suite"))
        write_lines(english, (pair[0] for pair in pairs))
        write_lines(dutch, (pair[1] for pair in pairs))
        return build.build(english, out, languages.load("nl"), dutch, sample=SAMPLE, seed=SEED)


@computes("fragments-top", 60)
def top() -> pd.DataFrame:
    """List the most frequent fragments."""
    return desk.signed(built().fragments, trees=len(built().trees))


@computes("fragments-templates", 60)
def templates() -> pd.DataFrame:
    """List each template's fragment, and how many phrases fit it."""
    return built().templates


@computes("fragments-papers", 60)
def papers() -> pd.DataFrame:
    """Rank each of the paper's fragments among those at least as large, and find its best extension."""
    trees, ranked = build.without_boilerplate(built().trees), built().fragments
    bank, rows = fragments.Treebank(trees), []
    for text in dict.fromkeys(fragments.PAPERS):
        shape = Tree.fromstring(text)
        count, nodes = len(list(fragments.instances(shape, trees))), fragments.size(shape)
        found = (each for _, each in bank.recurring(shape.label(), nodes))
        rank = 1 + sum(1 for _ in itertools.takewhile(count.__lt__, found))
        grown = ranked[[fragments.matches(shape, Tree.fromstring(each)) for each in ranked["fragment"]]]
        rows.append((text, nodes, count, rank, len(grown), grown["rank"].min()))
    return pd.DataFrame(rows, columns=["fragment", "nodes", "count", "rank", "extensions", "best"])


@computes("fragments-grammaticality", 60)
def grammaticality() -> pd.DataFrame:
    """Join the labels to the `sample`. A sentence that was never labelled has none."""
    return sample()[["id", "test", "data", "template"]].merge(labels("grammaticality"), how="left")


def sample() -> pd.DataFrame:
    """Draw sentences that the pipeline made: four fifths in frames, and the rest with a natural conjunct."""
    is_made = "data == 'semi_natural' or (data == 'natural' and test == 'systematicity')"
    made = built().suite.items.query(is_made)
    made = made.drop_duplicates("source").sample(frac=1, random_state=SEED + 1)
    natural = made["data"] == "natural"
    drawn = pd.concat([made[~natural].head(LABELLED * 4 // 5), made[natural].head(LABELLED // 5)])
    return drawn.assign(id=["s" + hashlib.sha256(text.encode()).hexdigest()[:10] for text in drawn["source"]])
