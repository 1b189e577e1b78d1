import itertools

import pandas as pd
import pytest
from scipy.stats import ttest_1samp

from paradox import findings
from paradox.findings import doses

FALLS = {"p": 0.5, "q": 0.2, "r": 0.4, "s": 0.3}  # of each idiom's literal rate, at the largest dose


def runs():
    """Four runs, in which `s` never gets its 200 occurrences."""
    idioms, clusters = [], []
    for seed, (place, word) in itertools.product(range(4), enumerate(FALLS)):
        dose = doses.DOSES[(place + seed) % 4]
        idioms.append((seed, word, dose, min(dose, 60) if word == "s" else dose))
        clusters.append((seed, word, "natural", 0.6 + place / 10 - FALLS[word] * dose / 200))
        clusters.append((seed, word, "unsupportive", dose / 200))
    return (
        pd.DataFrame(clusters, columns=["seed", "cluster", "data", "value"]),
        pd.DataFrame(idioms, columns=["seed", "word", "dose", "occurrences"]),
    )


def test_the_effect_is_paired_by_idiom_and_leaves_out_a_dose_that_fell_short():
    rates = doses.by_dose(*runs())
    found = doses.effect(rates, 200)
    assert (found.low, found.high) == pytest.approx(ttest_1samp([-0.5, -0.2, -0.4], 0).confidence_interval())
    assert doses.effect(rates, 50).value == pytest.approx(-0.35 / 4)


def test_with_the_controls_an_idiom_counts_only_where_both_of_its_runs_pass():
    clusters, idioms = runs()
    fails = (idioms["word"] == "p") & (idioms["dose"] == 200)
    rates = doses.by_dose(clusters, doses.passing(idioms, idioms.assign(known=(~fails).astype(int))))
    assert doses.effect(rates, 200).value == pytest.approx(-0.3)
    assert doses.effect(rates, 50).value == pytest.approx(-0.35 / 4)


def test_in_the_recorded_runs_each_idiom_got_each_dose():
    given = findings.read("doses-idioms")
    assert given.groupby("word")["dose"].agg(sorted).tolist() == [list(doses.DOSES)] * 20
    assert (given["occurrences"] <= given["dose"]).all()
