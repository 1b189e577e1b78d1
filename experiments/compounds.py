"""TRE of the noun compounds of Reddy, McCarthy and Manandhar (2011), beside their ratings by people.

    python -m experiments.compounds

Every variant that was tried is here. The paper's own vectors cannot be had.
"""

from random import Random

import numpy as np
import pandas as pd

from experiments.networks.sentence_encoders import PRETRAINED, Pretrained
from experiments.shared import checking
from experiments.shared.store import save
from paradox.representations import tre
from paradox.sources.download import fetch_file
from paradox.study import results


def measure(name: str) -> pd.DataFrame:
    """Return a row a compound: `word rating encoder`, and its error by each distance."""
    rows = [line.split() for line in fetch_file("compounds").decode().strip().split("\n")[1:]]
    pairs = [(row[0].rpartition("-")[0], row[1].rpartition("-")[0]) for row in rows]
    derivations = [each for pair in pairs for each in (*pair, pair)]  # each word alone, and then both
    vectors = Pretrained(name).encode(
        [each if isinstance(each, str) else " ".join(each) for each in derivations]
    )
    errors = {
        distance: tre(derivations, vectors, distance).per_item[2::3] for distance in ("cosine", "l1", "l2")
    }
    summed = vectors[0::3] + vectors[1::3]
    errors["no fit"] = 1 - (summed * vectors[2::3]).sum(1) / np.linalg.norm(summed, axis=1)
    known = pd.DataFrame({"word": map(" ".join, pairs), "rating": [float(row[6]) for row in rows]})
    return known.assign(encoder=name, **errors)


def record() -> None:
    settings = {"encoders": PRETRAINED, "pooling": "mean, at unit length"}
    save("tre-compounds", pd.concat(map(measure, PRETRAINED)), settings, "compounds")


def check(name: str, random: Random) -> str:
    encoder, model = random.choice(list(results.signature(name)["encoders"].items()))
    checking.require_download(model)
    checking.expect(results.recorded(name), measure(encoder), ["encoder", "word"], tolerance=0.01)
    return f"all compounds, for {encoder}"


if __name__ == "__main__":
    record()
