"""Run `paradox suite` on real text, and record what it finds.

    python -m experiments.suite runs/corpus

The text is the OPUS sentences among the project's sources. It needs the extra `parser`.
`grammaticality.tsv` holds a model's labels for the sentences that it writes to to-label.tsv, by their hash.
"""

import hashlib
import itertools
import shutil
import sys
from pathlib import Path
from random import Random

import pandas as pd
from nltk import Tree

from experiments.shared import checking
from experiments.shared.store import save
from paradox import languages
from paradox.sources import authors, parallel
from paradox.suites.corpus import build, fragments, frames
from paradox.text.files import read_table, write_lines, write_table
from paradox.training.cleaning import is_adult

LABELS = Path(__file__).with_name("grammaticality.tsv")
SAMPLE, LABELLED, SEED = 20_000, 100, 1


def opus_pairs() -> list[tuple[str, ...]]:
    files = authors.release()
    pairs: list[tuple[str, ...]] = [pair[:2] for pair in parallel.mt_idioms()]
    for k in range(20):
        pairs += authors.aligned(files, f"substitutivity/natural/{k}-1.en", f"substitutivity/natural/{k}.nl")
        pairs += authors.aligned(
            files, f"overgeneralisation/natural/{k}.en", f"overgeneralisation/natural/{k}.nl"
        )
    return [pair for pair in pairs if not is_adult(*pair)]


def record(out: Path) -> build.Built:
    """Build the suite in `out`, and record its fragments and templates."""
    pairs = opus_pairs()
    for side, code in enumerate(("en", "nl")):
        write_lines(out / f"opus.{code}", (pair[side] for pair in pairs))
    shutil.rmtree(out / "suite", ignore_errors=True)
    built = build.build(
        out / "opus.en", out / "suite", languages.load("nl"), out / "opus.nl", sample=SAMPLE, seed=SEED
    )
    signature = built.suite.signature() | {"lines": len(pairs), "trees": len(built.trees)}
    for name in ("fragments", "templates"):
        save(f"suite-{name}", getattr(built, name), signature)
    save("suite-papers", papers(build.without_boilerplate(built.trees), built.fragments), signature)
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
    labels = read_table(LABELS).set_index("id")
    if set(labels.index) != set(drawn["id"]):
        sys.exit(f"The sample is new. Label {out / 'to-label.tsv'} in grammaticality.tsv, and run again.")
    table = drawn[["id", "test", "data", "template"]].join(labels, on="id")
    save("suite-grammaticality", table, built.suite.signature() | {"labels": "model-labelled"})


def check(name: str, random: Random) -> str:
    raise checking.Unavailable("its parse trees were not kept")


if __name__ == "__main__":
    grammaticality(record(Path(sys.argv[1])), Path(sys.argv[1]))
