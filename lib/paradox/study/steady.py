"""Does the locality loss make a model steadier? These measures and bars were committed before the runs.

Each of the three 336k models trains on, with the loss and, as a control, without it. Inconsistency is that of
`remedies`, on the paper's natural items at a seed that nothing else uses, by the audited rules. The aim is a
third less of it than the model had before, for under half a point of BLEU, with no loss in `carried`. The
first seed ships if it has a fifth less, for under one point. Intervals cover the items and the seeds.
Three 44k models take the same recipe and the same measures, each against itself before the loss.

The first recipe fell short, and its margins showed a narrower lead. So a second takes the weights halfway
back to where they began, which should return some of it. It has the same items and bars, and was committed
before its test.
"""

import functools

import pandas as pd

from paradox.scoring import rates
from paradox.scoring.statistics import DIFFERENCE, Estimate, mean, student
from paradox.study import remedies, results
from paradox.study.series import RUN
from paradox.study.verdict import Part

ITEMS_SEED = 30
BEFORE, CONTROL, STEADY, HALFWAY = "before", "control", "locality loss", "halfway"
SMALL_BEFORE, SMALL = "44k before", "44k locality loss"
SHIPS_FROM, SHIPS_WITHIN = 1 / 5, 1.0  # of the inconsistency, and points of BLEU
NO_LOSS = -0.02  # in the mean of the `carried` rates


def start_of(group: str) -> str:
    """Return the group from whose models this one's were trained on."""
    return SMALL_BEFORE if group in (SMALL_BEFORE, SMALL) else BEFORE


def _recorded(part: str) -> pd.DataFrame:
    return pd.concat([results.recorded(f"{name}-{part}") for name in ("steady", "steady-small")])


@functools.cache
def clusters() -> pd.DataFrame:
    """Return each run's (columns) rate for each `test condition cluster` (rows)."""
    counts = _recorded("counts").assign(data="natural")
    return rates.by_cluster(counts, RUN).pivot_table("value", ["test", "condition", "cluster"], RUN)


def _gains(group: str, against: str) -> pd.DataFrame:
    """Return the gain of each seed (columns) of a group over the same seed of another."""
    table = clusters()
    return table[group] - table[against][table[group].columns]


def _of_seeds(by_seed: pd.Series) -> list[tuple[float, int]]:
    return [(by_seed.sem() ** 2, len(by_seed) - 1)] if len(by_seed) > 1 else []


def removed(group: str = STEADY, against: str = BEFORE, seeds: slice = slice(None)) -> Estimate:
    """Estimate the share of one group's inconsistency on natural data that another is rid of."""
    tests = ["systematicity", "substitutivity"]
    gains = _gains(group, against).loc[tests, seeds].droplevel("test")
    earlier = clusters()[against].loc[tests, gains.columns].droplevel("test").mean(axis=1)
    by_seed = gains.apply(lambda values: remedies.natural(values).value)
    gain, inconsistency = (
        remedies.natural(gains.mean(axis=1), _of_seeds(by_seed)),
        1 - remedies.natural(earlier).value,
    )
    return Estimate(gain.value / inconsistency, gain.low / inconsistency, gain.high / inconsistency)


def rate(test: str, condition: str, group: str) -> float:
    """Return a group's mean rate."""
    return float(clusters()[group].loc[test].loc[condition].mean(axis=1).mean())


def change(
    test: str, condition: str | slice, group: str = STEADY, against: str = BEFORE, seeds: slice = slice(None)
) -> Estimate:
    """Estimate how far a rate moves, paired by its clusters and by seed."""
    gains = _gains(group, against).loc[test, seeds].loc[condition].dropna()
    found = mean(gains.mean(axis=1))
    parts = [(found.sampling**2, len(gains) - 1), *_of_seeds(gains.mean())]
    return Estimate(found.value, *student(found.value, parts)).within(*DIFFERENCE)


def bleu_change(group: str = STEADY, seeds: slice = slice(None)) -> Estimate:
    """Estimate how far BLEU on FLORES moves from that of the models before."""
    runs = _recorded("quality").set_index(RUN)
    by_seed = (runs["bleu"][group] - runs["bleu"][start_of(group)]).dropna().loc[seeds]
    sentences = results.signature("steady-quality")["sentences"]
    of_sentences = (runs["sampling_error"][group].iloc[0] ** 2, sentences - 1)
    return Estimate(by_seed.mean(), *student(by_seed.mean(), [of_sentences, *_of_seeds(by_seed)]))


def ships(group: str) -> bool:
    """Whether a group's first seed is good enough to ship."""
    first = slice(1, 1)
    return removed(group, seeds=first).value >= SHIPS_FROM and bleu_change(group, first).value > -SHIPS_WITHIN


def margins(group: str, measure: str) -> Estimate:
    """Estimate the first seed's median `part_lead` or `shift`, as in `flips`."""
    return mean(results.recorded("steady-margins").query("group == @group")[measure])


def claims() -> dict[str, list[Part]]:
    """Measure the parts of each claim."""
    carried = Part("change in carried", change("carried", slice(None)), NO_LOSS)
    return {
        "loss_helps": [Part("share of the control's inconsistency removed", removed(against=CONTROL))],
        "loss_aim": [*remedies.reaches_the_aim(removed(), bleu_change()), carried],
        "loss_literal": [Part("rise over the control", change("idioms", "literal", against=CONTROL))],
    }
