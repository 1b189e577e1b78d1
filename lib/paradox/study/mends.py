"""What the audited rules change, and how often each set of rules is right."""

import dataclasses

import pandas as pd

from paradox import evaluation
from paradox.evaluation import cache
from paradox.scoring import rates
from paradox.scoring.audit import MENDS
from paradox.scoring.rules import RULES, judge
from paradox.suites.suite import Suite
from paradox.systems.system import System
from paradox.text.unwrapping import unwrap


def effects(system: System, suite: Suite) -> pd.DataFrame:
    """A row a rate: `condition data paper`, how far each of `MENDS` alone moves it, and `audited` with all.

    Under `controls` stands the distance to the rate over the idioms whose control the system passes.
    """
    items = evaluation.testable(system, suite)
    english = dataclasses.replace(suite, items=items).lines()
    translations = dict(
        zip(english, unwrap(cache.translate(system, english), english).translations, strict=True)
    )

    def values(*mends: str) -> pd.Series:
        judged = judge(items, translations, suite.language, mends, suite.controls).assign(system=system.name)
        summary = rates.summarise(rates.tally(judged))
        if mends == ("controls",):
            summary = summary[summary["condition"] != "literal"].replace({rates.KNOWN: "literal"})
        return summary.set_index(["condition", "data"])["value"]

    paper = values()
    moves = {mend: values(mend) - paper for mend in MENDS}
    return paper.to_frame("paper").assign(**moves, audited=values(*MENDS)).reset_index()


def accuracy(labelled: pd.DataFrame) -> pd.DataFrame:
    """From a row an item (`rule weight label paper audited`) to a row for each rule and set of rules.

    A 1 is a failure: inconsistent, or literal. `precision` and `recall` are weighted; `wrong` is a count.
    """
    rows = []
    for rule, items in labelled.groupby("rule", sort=False):
        true = items["weight"] * items["label"]
        for rules in RULES:
            found = (true * items[rules]).sum()
            precision, recall = found / (items["weight"] * items[rules]).sum(), found / true.sum()
            wrong = int((items[rules] != items["label"]).sum())
            rows.append((rule, rules, precision, recall, wrong, len(items)))
    return pd.DataFrame(rows, columns=["rule", "rules", "precision", "recall", "wrong", "items"])
