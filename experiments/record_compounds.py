"""TRE of the noun compounds of Reddy, McCarthy and Manandhar (2011), beside their ratings by people.

    python experiments/record_compounds.py

Every variant that was tried is here. The paper's own vectors cannot be had.
"""

import numpy as np
import pandas as pd

from paradox.representations import tre
from paradox.sources.download import fetch_file
from paradox.study import results
from sentence_encoders import PRETRAINED, Pretrained

if __name__ == "__main__":
    rows = [line.split() for line in fetch_file("compounds").decode().strip().split("\n")[1:]]
    pairs = [(row[0].rpartition("-")[0], row[1].rpartition("-")[0]) for row in rows]
    derivations = [each for pair in pairs for each in (*pair, pair)]
    known = pd.DataFrame({"word": map(" ".join, pairs), "rating": [float(row[6]) for row in rows]})
    tables = []
    for name in PRETRAINED:
        vectors = Pretrained(name).encode(
            [each if isinstance(each, str) else " ".join(each) for each in derivations]
        )
        errors = {
            distance: tre(derivations, vectors, distance).per_item[2::3]
            for distance in ("cosine", "l1", "l2")
        }
        summed = vectors[0::3] + vectors[1::3]
        errors["no fit"] = 1 - (summed * vectors[2::3]).sum(1) / np.linalg.norm(summed, axis=1)
        tables.append(known.assign(encoder=name, **errors))
    results.record(
        "tre-compounds", pd.concat(tables), {"encoders": PRETRAINED, "pooling": "mean, at unit length"}
    )
