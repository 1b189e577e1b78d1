"""Idioms in real use, from the records. These measures and bars were committed before the records were made.

The audited keywords were changed once after that: the first mend wanted whole words, and so missed compounds.

A system modulates if it keeps an idiom's keyword more often in literal uses than in figurative ones. Each
claim is about the models that were measured, and its interval covers the choice of idioms.
"""

import numpy as np
import pandas as pd

from paradox.scoring import rates
from paradox.scoring.statistics import correlation, mean
from paradox.study import results
from paradox.study.verdict import Part

OPUS_MT, OURS = "OPUS-MT", "desk-large"
RULES = "audited"  # by which the claims are judged


def counts(rules: str = RULES) -> pd.DataFrame:
    """Return the recorded counts, a row a cell. A `system` is a model and its language."""
    table = results.recorded("usage-counts")
    table = table[table["rules"] == rules].assign(test="usage", data="natural", template="")
    return table.assign(system=table["model"] + ", " + table["language"])


def by_idiom(rules: str = RULES) -> pd.DataFrame:
    """Return the modulation of each system (columns) for each idiom (rows)."""
    values = rates.by_cluster(counts(rules), ["system"]).query("condition == 'modulation'")
    return values.pivot(index="cluster", columns="system", values="value")


def with_exposure(size: str = "large", rules: str = RULES) -> pd.DataFrame:
    """Return a row an idiom: its `sightings` in the training text of `desk-SIZE`, and its `modulation`."""
    seen = results.recorded("usage-exposure").query("size == @size").set_index("word")
    return seen.assign(modulation=by_idiom(rules)[f"desk-{size}, nl"]).dropna()


def claims(rules: str = RULES) -> dict[str, list[Part]]:
    """Measure the parts of each claim."""
    modulation, exposed = by_idiom(rules), with_exposure("large", rules)
    ours, theirs = modulation[f"{OURS}, nl"], modulation[f"{OPUS_MT}, nl"]
    link = correlation(np.log1p(exposed["sightings"]), exposed["modulation"], ranks=True)
    return {
        "opus_modulates": [Part("modulation into Dutch", mean(theirs))],
        "desk_modulates": [Part("modulation", mean(ours))],
        "opus_more": [Part("OPUS-MT less desk-large", mean(theirs - ours))],
        "exposure": [Part("rank correlation with sightings, desk-large", link)],
    }
