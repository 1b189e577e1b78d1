import itertools

import pandas as pd
import pytest
from scipy.stats import ttest_1samp

from paradox.study import doses

FALLS = {"p": 0.5, "q": 0.2, "r": 0.4, "s": 0.3}  # of each idiom's literal rate, at the largest dose


def test_the_effect_is_paired_by_idiom_and_leaves_out_a_dose_that_fell_short():
    idioms, clusters = [], []
    for seed, (place, word) in itertools.product(range(4), enumerate(FALLS)):
        dose = doses.DOSES[(place + seed) % 4]
        idioms.append((seed, word, dose, min(dose, 60) if word == "s" else dose))
        clusters.append((seed, word, "natural", 0.6 + place / 10 - FALLS[word] * dose / 200))
        clusters.append((seed, word, "unsupportive", dose / 200))
    rates = doses.by_dose(
        pd.DataFrame(clusters, columns=["seed", "cluster", "data", "value"]),
        pd.DataFrame(idioms, columns=["seed", "word", "dose", "sightings"]),
    )
    found = doses.effect(rates, 200)
    assert (found.low, found.high) == pytest.approx(ttest_1samp([-0.5, -0.2, -0.4], 0).confidence_interval())
    assert doses.effect(rates, 50).value == pytest.approx(-0.35 / 4)
