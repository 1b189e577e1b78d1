"""Which schedule and attention window should a more consistent model have?

This rule was committed before the runs. Each candidate is one run of the desk recipe on 336k pairs, with
seed 1 and 3,000 updates. They are compared on the 1,500 validation pairs alone.

1. The schedule is the one with the higher BLEU, for rotary positions without a window.
2. A window is acceptable if, against that model, it loses at most half a point of BLEU, and at most 0.01 of
   each `carried` rate on the edits of the validation sentences.
3. Of the acceptable windows, we choose the one with the highest mean `steady` rate on those edits. If none
   is acceptable, we choose the widest.

Only then are the candidates tested on the paper's natural items, at a seed that nothing else uses, and on
FLORES. Those numbers show what a window gains and costs, and they have no part in the choice.
"""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from paradox import load_system
from paradox.evaluation import run
from paradox.findings import computes, desk, edits, models
from paradox.names import TESTS

UPDATES, WINDOWS = 3000, (2, 4, 8, 16)
ITEMS_SEED = 40
MOST_BLEU_LOST, MOST_CARRIED_LOST = 0.5, 0.01

_ROTARY = {"positions": "rotary", "schedule": "linear"}
CANDIDATES: dict[str, dict[str, Any]] = {
    **{f"window {window}": _ROTARY | {"window": window} for window in WINDOWS},
    "rotary": _ROTARY,
    "rotary, patience": _ROTARY | {"schedule": "patience"},
    "absolute": _ROTARY | {"positions": "absolute"},
}


@computes("windows-trial", 150)
def trial(candidates: Iterable[str] = CANDIDATES) -> pd.DataFrame:
    """Train each candidate, and measure its rates and BLEU on the `text` validation and on the text test."""
    validation = [english for english, _ in models.test_set("validation")]
    suites = [("validation", edits.suite(validation, seed=ITEMS_SEED))]
    suites += [("test", desk.natural_items(test, ITEMS_SEED)) for test in TESTS]
    tables = []
    for name in candidates:
        system = load_system(f"ct2:{desk.trained('large', 1, max_updates=UPDATES, **CANDIDATES[name])}/model")
        tables += [
            run(system, suite, "audited").summary.assign(candidate=name, text=text) for text, suite in suites
        ]
        bleu = models.scores(system, models.TEST_SETS[:2]).rename(columns={"bleu": "value", "sentences": "n"})
        tables.append(
            bleu.assign(candidate=name, text=["validation", "test"], test="quality", condition="bleu")
        )
    return pd.concat(tables)[["candidate", "text", "test", "condition", "value", "low", "high", "n"]]


def on_validation(table: pd.DataFrame) -> pd.DataFrame:
    """Return what the rule reads, for each candidate: `bleu`, the mean `steady`, and `carried_lost`.

    That is the most by which one of its `carried` rates is below that of rotary positions without a window.
    """
    values = table.pivot_table("value", "candidate", ["test", "condition"], sort=False)
    lost = values["carried"].loc["rotary"] - values["carried"]
    columns = {"bleu": values["quality", "bleu"], "steady": values["steady"].mean(axis=1)}
    return pd.DataFrame(columns | {"carried_lost": lost.max(axis=1)})


def acceptable(scores: pd.DataFrame) -> list[str]:
    """Name the windows that step 2 of the rule accepts, given `on_validation`."""
    own = scores.loc[[f"window {window}" for window in WINDOWS]]
    keeps_bleu = own["bleu"] >= scores.at["rotary", "bleu"] - MOST_BLEU_LOST
    return list(own.index[keeps_bleu & (own["carried_lost"] <= MOST_CARRIED_LOST)])


def chosen(scores: pd.DataFrame) -> tuple[str, str]:
    """Return the schedule and the window that the rule chooses, given `on_validation`."""
    schedule = CANDIDATES[scores.loc[["rotary", "rotary, patience"], "bleu"].idxmax()]["schedule"]
    if names := acceptable(scores):
        return schedule, scores.loc[names, "steady"].idxmax()
    return schedule, f"window {max(WINDOWS)}"
