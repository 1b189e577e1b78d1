import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from paradox.scoring import rates


def summary(test, cells):
    """Of cells given as (template, word, hits, n, excluded)."""
    counts = pd.DataFrame(cells, columns=["template", "word", "hits", "n", "excluded"])
    counts = counts.assign(system="s", test=test, condition="c", data="d", empty=0, copied=0, constant=0)
    return rates.summarise(counts).iloc[0]


def test_cells_weigh_the_same_and_an_unscored_cell_is_only_counted():
    row = summary("systematicity", [("1", "", 90, 90, 0), ("2", "", 0, 10, 0), ("3", "", 0, 0, 50)])
    assert row[["value", "n", "excluded", "warning"]].tolist() == [0.5, 100, 50, "33% of items were left out"]


def test_an_idioms_templates_are_pooled_and_a_synonyms_are_not():
    cells = [("1", "a", 9, 9, 0), ("2", "a", 0, 1, 0), ("1", "b", 0, 5, 0)]
    assert summary("idioms", cells)["value"] == pytest.approx((0.9 + 0) / 2)
    assert summary("substitutivity", cells)["value"] == pytest.approx(1 / 3)


def test_more_sentences_from_the_same_words_do_not_narrow_the_interval():
    few, many = (
        summary("substitutivity", [(str(t), str(w), 5 * (w % 2), 5, 0) for t in range(n) for w in range(20)])
        for n in (1, 10)
    )
    assert many["high"] - many["low"] == pytest.approx(few["high"] - few["low"])
    assert many["high"] - many["low"] > 0.4


def test_one_cluster_gives_no_interval():
    row = summary("systematicity", [("1", "", 3, 10, 0)])
    assert np.isnan(row["low"])
    assert "single cluster" in row["warning"]


def test_independent_items_give_wilsons_interval():
    ours = rates.interval(np.array([1.0] * 300 + [0.0] * 700), np.arange(1000), 1000)
    assert ours == pytest.approx(stats.binomtest(300, 1000).proportion_ci(method="wilson"), abs=1e-4)


@given(st.lists(st.integers(0, 10), min_size=2, max_size=20))
def test_an_interval_holds_its_rate_and_is_never_a_point(hits):
    cells = np.array(hits) / 10
    low, high = rates.interval(cells, np.arange(len(cells)), 10 * len(cells))
    assert 0 <= low <= cells.mean() <= high <= 1
    assert low < high


@pytest.mark.parametrize(("clusters", "centre"), [(10, 0.0), (20, 1.0)])
def test_intervals_cover_the_truth_under_cluster_effects(clusters, centre):
    random = np.random.default_rng(1)
    truth = special.expit(random.normal(centre, 0.8, 10**5)).mean()
    samples = random.binomial(20, special.expit(random.normal(centre, 0.8, (1500, clusters)))) / 20
    bounds = np.array([rates.interval(sample, np.arange(clusters), 20 * clusters) for sample in samples])
    assert 0.93 <= ((bounds[:, 0] <= truth) & (truth <= bounds[:, 1])).mean() <= 0.97
