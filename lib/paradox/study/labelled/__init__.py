"""The pairs of the book's manual analysis. They are model-labelled: no person has checked the labels."""

from pathlib import Path

import pandas as pd

from paradox.annotation import analysis, folder
from paradox.annotation.folder import Labelled

FIRST = "model, first reading"


def load(name: str = "dutch") -> Labelled:
    """Read `dutch` (three desk models), `seeds` (five runs of two sizes) or `german` (t5-small)."""
    return folder.read(Path(__file__).with_name(name))


def first_reading(name: str = "dutch") -> Labelled:
    """Read a sample without the second labeller, who read only some pairs."""
    both = load(name)
    return Labelled(both.pairs, both.labels[both.labels["labeller"] == FIRST])


def for_verdict(labelled: Labelled) -> pd.DataFrame:
    """The systematicity pairs, as `verdict.claims` takes them."""
    pairs = labelled.pairs[labelled.pairs["test"] == "systematicity"]
    pairs = pairs.rename(columns={"template": "cluster"})
    return pairs.join(analysis.weights(labelled.labels), on="id", how="inner")
