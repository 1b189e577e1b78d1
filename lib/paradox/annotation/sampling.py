"""A seeded sample of inconsistent pairs, stratified as in the paper."""

import hashlib
import itertools
from collections.abc import Mapping

import pandas as pd

from paradox.text.sentences import draw

# The conditions that are read. Of the user's own pairs and text, all are.
TESTS = {"systematicity": ("s1_prime", "s3"), "substitutivity": ("sentence",), "own": (), "steady": ()}
TEXTS = ["source", "translation", "variant", "variant_translation"]
SHOWN = ["id", "test", "word", *TEXTS]
HIDDEN = ["id", "system", "group", "seed", "condition", "data", "template", "line"]
NEEDED = ["system", "test", "condition", "data", "template", "word", "line", *TEXTS, "verdict"]
FOR_RULES = ["third", "rule", "words"]  # which say what part of a pair is judged


def sample(items: pd.DataFrame, counts: Mapping[str, int], seed: int) -> pd.DataFrame:
    """Draw equally many from each training size (or system), kind of data and condition, shuffled.

    Seeds are pooled, and only a run's last checkpoint counts. What one stratum lacks, the others make up.
    """
    items = items.reindex(columns=[*NEEDED, "group", "seed", "step", *FOR_RULES], fill_value="")
    items = items.assign(group=items["group"].where(items["group"] != "", items["system"]))
    steps = pd.to_numeric(items["step"], errors="coerce").fillna(0)
    last = steps == steps.groupby([items["group"], items["seed"]]).transform("max")
    items = items[last & (items["verdict"].astype(str) == "0") & (items["variant"] != "")]
    differ = (items["translation"] != items["variant_translation"]) & (items["rule"] != "differs")
    items = items[differ | (items["data"] != "own")]
    keys = items[["system", "condition", "data", "template", "word", "line", *TEXTS]].astype(str)
    ids = ["pair-" + hashlib.sha256("\t".join(row).encode()).hexdigest()[:10] for row in keys.to_numpy()]
    items = items.assign(id=ids, order=[draw(seed, each) for each in ids]).sort_values("order")
    chosen: list[int] = []
    for test, conditions in TESTS.items():
        own = items[items["test"] == test]
        own = own[own["condition"].isin(conditions or own["condition"])]
        strata = own.groupby(["group", "data", "condition"]).groups
        in_turn = itertools.chain.from_iterable(itertools.zip_longest(*strata.values()))
        rows = [row for row in in_turn if row is not None][: counts.get(test, 0)]
        chosen += sorted(rows, key=lambda row: draw(seed, "place", items.at[row, "id"]))
    return items.loc[chosen, list(dict.fromkeys([*SHOWN, *HIDDEN, *FOR_RULES]))].reset_index(drop=True)
