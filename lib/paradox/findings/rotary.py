"""Do rotary positions make a model more consistent? This plan was committed before the runs were tested.

**The comparison.** Three arms train on 336k pairs, with seeds 1 to 3, for 3,000 updates on the linear
schedule: absolute positions, rotary positions, and rotary positions with a window of 16. The rule in
`windows` chose the schedule and the window. Seed 1 of each arm is that study's run.

**The long run.** One more model takes desk-large's own recipe and its 13,000 updates, with rotary positions
and no window, since every window lost something in `carried` on the validation text.

**The measures.** Inconsistency is that of `remedies`: the mean over S1′, S3 and synonyms, on natural items at
a seed that nothing else uses, by the audited rules. We also measure the literal rate of idioms, `steady` and
`carried` on edits of FLORES devtest, BLEU on FLORES devtest, and how often a verb agrees with a subject that
stands 0 to 30 words before it. Intervals cover the items and the seeds.

**The thresholds.** An arm helps if it removes more than none of the absolute arm's inconsistency. It has a
price if `carried` or agreement falls by more than 0.02. The aim for the long run is a third less
inconsistency than desk-large, with no lower BLEU. It ships if it has a fifth less, with no lower BLEU.

**The second try.** The long run removed 18%, so it does not ship. It gained least around synonyms, whose
flips `positions` had found not to come from moved positions. So one more run adds a window of 8, which is
the widest that raised `steady` on the validation text. It takes the same recipe for 9,000 updates, and has
the same items and thresholds. This paragraph was committed before that run, which ships as `desk-steady`.
"""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sacrebleu.metrics import BLEU

from paradox import Suite, System, load_suite
from paradox.findings import computes, desk, edits, read, remedies, series, windows
from paradox.findings.series import RUN
from paradox.findings.verdict import Part
from paradox.io import datasets
from paradox.names import TESTS
from paradox.results.quality import TOLERANCE
from paradox.scoring import rates
from paradox.scoring.statistics import DIFFERENCE, Estimate, mean, student
from paradox.systems import cache
from paradox.text.sentences import words

ITEMS_SEED, SEEDS = 42, (1, 2, 3)
ABSOLUTE, ROTARY, WINDOWED = "absolute", "rotary", "window 16"
LARGE, LONG, SECOND_TRY = "desk-large", "long run", "second try"
SETTINGS: dict[str, dict[str, Any]] = {
    **{
        arm: windows.CANDIDATES[arm] | {"max_updates": windows.UPDATES}
        for arm in (ABSOLUTE, ROTARY, WINDOWED)
    },
    LONG: {"positions": "rotary", "max_updates": 13_000},
    SECOND_TRY: {"positions": "rotary", "window": 8, "max_updates": 9000},
}
RUNS = [*itertools.product((ABSOLUTE, ROTARY, WINDOWED), SEEDS), (LONG, 1), (SECOND_TRY, 1), (LARGE, 1)]
NO_LOSS = -0.02
FOLDS = 10  # parts of FLORES, each of which is left out in turn to find the standard error of BLEU

# For the test of agreement. These English verbs are the same in both numbers, and the Dutch ones are not.
SUBJECTS = "doctor teacher farmer soldier student friend boy girl minister driver".split()  # noqa: SIM905
PREDICATES = ("could not sleep", "had a problem", "must work", "came home", "said nothing")
SINGULAR, PLURAL = (
    {"kon", "kan", "had", "moet", "moest", "kwam", "zei"},
    {"konden", "kunnen", "hadden", "moeten", "moesten", "kwamen", "zeiden"},
)
PLACES = ["in the house", "near the river", "behind the church", "of the village", "on the island"]
PLACES += ["in the north", "of the country", "near the border", "at the end", "of the road"]
DISTANCES = (0, 6, 12, 21, 30)  # words between the subject and its verb


def agrees(of_singular: str, of_plural: str) -> bool | None:
    """Whether both verbs have their subject's number, or None unless each is one of the known verbs."""
    first, second = (
        [word for word in words(each) if word in SINGULAR | PLURAL] for each in (of_singular, of_plural)
    )
    if len(first) != 1 or len(second) != 1:
        return None
    return first[0] in SINGULAR and second[0] in PLURAL


def agreement_pairs() -> pd.DataFrame:
    """Return pairs with a singular and a plural subject, which only the Dutch verb must agree with."""
    rows = []
    for distance, noun, predicate in itertools.product(DISTANCES, SUBJECTS, PREDICATES):
        rest = " ".join([*PLACES[: distance // 3], predicate])
        rows.append((f"{distance} words", noun, f"The {noun} {rest}.", f"The {noun}s {rest}.", agrees))
    return pd.DataFrame(rows, columns=["condition", "cluster", "source", "variant", "rule"])


def model(group: str, seed: int) -> System:
    """Load the last model of a run, after training it if its weights were not kept."""
    if group == LARGE:
        return desk.as_run(desk.last_model("large", seed), group)
    return desk.as_run(desk.last_model("large", seed, group.replace(" ", "-"), **SETTINGS[group]), group)


def suite(test: str) -> Suite:
    """Return the items of one of the paper's tests, of `edits`, or of `agreement`."""
    if test == "edits":
        return edits.suite([english for english, _ in datasets.test_set("flores")], seed=ITEMS_SEED)
    return load_suite(agreement_pairs()) if test == "agreement" else desk.natural_items(test, ITEMS_SEED)


@computes("rotary-counts", 300, sample={"runs": RUNS[-3:], "tests": ["agreement"]})
def counts(runs: desk.Runs = RUNS, tests: Sequence[str] = (*TESTS, "edits", "agreement")) -> pd.DataFrame:
    """Count the verdicts on each run."""
    table = series.final_counts(itertools.starmap(model, runs), list(map(suite, tests)), "audited")
    return table[[*RUN, "test", "condition", "template", "word", "hits", "n", "excluded"]]


@computes("rotary-quality", 300, sample={"runs": RUNS[-3:]}, tolerance=TOLERANCE)
def quality(runs: desk.Runs = RUNS) -> pd.DataFrame:
    """Measure each run's BLEU on FLORES devtest: on all of it in `fold` 0, and without each fold in turn."""
    english, references = map(np.array, zip(*datasets.test_set("flores"), strict=True))
    fold_of, rows = 1 + np.arange(len(english)) * FOLDS // len(english), []
    for group, seed in runs:
        translations = np.array(cache.translate(model(group, seed), english.tolist()))
        for fold in range(FOLDS + 1):
            rest = fold_of != fold
            bleu = BLEU().corpus_score(translations[rest].tolist(), [references[rest].tolist()])
            rows.append((group, seed, fold, bleu.score))
    return pd.DataFrame(rows, columns=[*RUN, "fold", "bleu"])


def clusters() -> pd.DataFrame:
    """Return each run's (columns) rate for each `test condition cluster` (rows)."""
    values = rates.by_cluster(read("rotary-counts").assign(data="natural"), RUN)
    return values.pivot_table("value", ["test", "condition", "cluster"], RUN)


def _of_seeds(own: pd.Series, other: pd.Series) -> list[tuple[float, int]]:
    """Return the variance of each group's mean over its seeds, with its degrees of freedom."""
    return [(each.sem() ** 2, len(each) - 1) for each in (own, other) if len(each) > 1]


def removed(table: pd.DataFrame, group: str, against: str) -> Estimate:
    """Estimate the share of the inconsistency of `against` that a group is rid of, from the `clusters`."""
    own, other = (table[each].loc[list(TESTS[:2])].droplevel("test") for each in (group, against))
    by_seed = (each.apply(lambda values: remedies.natural(values).value) for each in (own, other))
    gain = remedies.natural(own.mean(axis=1) - other.mean(axis=1), _of_seeds(*by_seed))
    inconsistency = 1 - remedies.natural(other.mean(axis=1)).value
    return Estimate(gain.value / inconsistency, gain.low / inconsistency, gain.high / inconsistency)


def change(rows: pd.DataFrame, group: str, against: str) -> Estimate:
    """Estimate how far the mean of some rows of the `clusters` moves, where both groups have a rate."""
    both = rows[[group, against]].dropna()
    gains = (both[group].mean(axis=1) - both[against].mean(axis=1)).groupby("cluster").mean()
    found = mean(gains)
    parts = [(found.sampling**2, len(gains) - 1), *_of_seeds(both[group].mean(), both[against].mean())]
    return Estimate(found.value, *student(found.value, parts)).within(*DIFFERENCE)


def bleu_change(group: str, against: str) -> Estimate:
    """Estimate how far BLEU moves. The variance from the choice of sentences is the jackknife's."""
    bleu = read("rotary-quality").pivot(index="fold", columns=RUN, values="bleu")
    gains = bleu[group].mean(axis=1) - bleu[against].mean(axis=1)
    parts = [
        ((FOLDS - 1) * gains.drop(0).var(ddof=0), FOLDS - 1),
        *_of_seeds(bleu[group].loc[0], bleu[against].loc[0]),
    ]
    return Estimate(gains[0], *student(gains[0], parts))


def comparison(group: str, against: str) -> dict[str, Estimate]:
    """Estimate all that a group gains and loses against another."""
    table = clusters()
    carried = {f"carried: {edit}": rows for edit, rows in table.loc["carried"].groupby("condition")}
    rates_of = {"literal rate": table.loc["idioms"].loc[["literal"]], "steady": table.loc["steady"]}
    rates_of |= carried | {"agreement": table.loc["own"]}
    found = {"inconsistency removed": removed(table, group, against), "BLEU": bleu_change(group, against)}
    return found | {name: change(rows, group, against) for name, rows in rates_of.items()}


def claims() -> dict[str, list[Part]]:
    """Measure the parts of each claim."""
    table, found = clusters(), {}
    for group in (ROTARY, WINDOWED):
        found[f"{group} helps"] = [Part("share of inconsistency removed", removed(table, group, ABSOLUTE))]
        found[f"{group} is free"] = [
            Part("change in carried", change(table.loc["carried"], group, ABSOLUTE), NO_LOSS),
            Part("change in agreement", change(table.loc["own"], group, ABSOLUTE), NO_LOSS),
        ]
    found["rotary is literal"] = [
        Part("rise in the literal rate", change(table.loc["idioms"].loc[["literal"]], ROTARY, ABSOLUTE))
    ]
    for group in (LONG, SECOND_TRY):
        found[group] = [
            Part("share of inconsistency removed", removed(table, group, LARGE), remedies.AIM),
            Part("change in BLEU", bleu_change(group, LARGE)),
        ]
    return found
