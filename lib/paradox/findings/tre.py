"""Does tree reconstruction error behave as Andreas (2019) claims?

The thresholds of the claims were committed before the results were measured.
`tre-concepts` and `tre-game` need PyTorch, and `tre-compounds` the extra `hf`.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from paradox import encode, tre
from paradox.cores import torch_device
from paradox.findings import computes, desk, read
from paradox.findings.verdict import Part
from paradox.io.download import fetch_file
from paradox.scoring.statistics import correlation

GOOD_RUN = 0.5  # the test reward from which the paper counts a run of the game
DISTANCES = ("cosine", "l1", "l2")
EPISODES = Path(__file__).with_name("concepts.png")  # which `networks.concepts.picture` drew
PRETRAINED = {
    "MiniLM": "sentence-transformers/all-MiniLM-L6-v2",
    "DistilBERT": "distilbert/distilbert-base-uncased",
    "MPNet": "sentence-transformers/all-mpnet-base-v2",
}


@computes("tre-concepts", 30)
def concepts(seeds: Iterable[int] = range(1, 11)) -> pd.DataFrame:
    """Train networks to learn concepts, and measure their TRE and information after each round."""
    from paradox.findings.networks.concepts import episodes, learn

    data = episodes(torch_device("auto"))
    return pd.DataFrame([row for seed in seeds for row in learn(seed, *data)])


def unit_vectors(name: str, texts: Sequence[str]) -> np.ndarray:
    """Return the mean of a pretrained encoder's last layer for each text, at unit length."""
    vectors = encode(f"hf:{PRETRAINED[name]}", texts)  # (texts, width)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@computes("tre-compounds", 3, sample={"names": list(PRETRAINED)}, tolerance=0.01)
def compounds(names: Iterable[str] = PRETRAINED) -> pd.DataFrame:
    """Measure the TRE of the noun compounds of Reddy, McCarthy and Manandhar (2011), beside their ratings.

    The paper's own vectors are not available. The table has every encoder and distance that we tried.
    """
    rows = [line.split() for line in fetch_file("compounds").decode().strip().split("\n")[1:]]
    pairs = [(row[0].rpartition("-")[0], row[1].rpartition("-")[0]) for row in rows]
    derivations = [each for pair in pairs for each in (*pair, pair)]  # each word alone, and then both
    texts = [text for pair in pairs for text in (*pair, " ".join(pair))]
    known = pd.DataFrame({"word": texts[2::3], "rating": [float(row[6]) for row in rows]})
    tables = []
    for name in names:
        vectors = unit_vectors(name, texts)
        errors = {distance: tre(derivations, vectors, distance).per_item[2::3] for distance in DISTANCES}
        summed = vectors[0::3] + vectors[1::3]
        errors["no fit"] = 1 - (summed * vectors[2::3]).sum(1) / np.linalg.norm(summed, axis=1)
        tables.append(known.assign(encoder=name, **errors))
    return pd.concat(tables)


@computes("tre-game", 30)
def game(seeds: Iterable[int] = range(1, 51)) -> pd.DataFrame:
    """Train players of the game, and list each run's messages, rewards and TRE."""
    from paradox.findings.networks.game import DERIVATIONS, train

    objects = [" ".join(" ".join(pair) for pair in each) for each in DERIVATIONS]
    return desk.signed(pd.DataFrame(map(train, seeds)), objects=objects)


def before_the_best(concepts: pd.DataFrame) -> pd.DataFrame:
    """Keep the rounds of each run that come before its most accurate one."""
    best = concepts.loc[concepts.groupby("run")["accuracy"].idxmax()].set_index("run")["round"]
    return concepts[concepts["round"] < concepts["run"].map(best)]


def claims() -> dict[str, list[Part]]:
    """Measure the quantities behind each claim of Andreas. Each claim expects a positive correlation."""
    early, game = before_the_best(read("tre-concepts")), read("tre-game")
    compounds = read("tre-compounds").groupby("encoder", sort=False)
    games = {"all runs": game, "good runs": game[game["test"] > GOOD_RUN]}
    return {
        "information": [Part("correlation", correlation(early["information"], early["tre"], early["run"]))],
        "compounds": [
            Part(
                f"rank correlation of TRE with how non-literal a compound is, {name}",
                correlation(-rows["rating"], rows["cosine"], ranks=True),
            )
            for name, rows in compounds
        ],
        "gap": [
            Part(f"correlation over {name}", correlation(runs["tre"], runs["train"] - runs["test"]))
            for name, runs in games.items()
        ],
    }
