import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import special, stats

import paradox
from paradox.scoring import comparison, rates, statistics


@pytest.mark.parametrize("templates", [2, 6, 10, 15, 20, 60, 300])
def test_the_p_value_is_scipys_permutation_test_on_the_templates(templates):
    verdicts = np.random.default_rng(1).binomial(1, [0.53, 0.5], (templates, 30, 2))
    labels = np.repeat(np.arange(templates), 30)
    ours = comparison.paired(verdicts.reshape(-1, 2), labels, labels)
    differences = np.diff(verdicts.sum(1))[:, 0]
    theirs = stats.permutation_test(
        [differences], np.sum, permutation_type="samples", n_resamples=2**15, random_state=1
    )
    assert ours["p"] == pytest.approx(theirs.pvalue, abs=1e-9 if templates <= 15 else 0.015)


def test_six_discordant_items_cannot_go_below_the_sign_test():
    verdicts, items = np.array([[1, 0]] * 6 + [[1, 1]] * 24), np.arange(30)
    assert comparison.paired(verdicts, items // 3, items // 3)["p"] == 0.5
    assert comparison.paired(verdicts, items % 10, items % 10)["p"] == stats.binomtest(0, 6).pvalue


# Clusters, cells in each, and items in each cell: the templates, synonyms and idioms, and own pairs.
SHAPES = [(*shape, size) for shape in [(10, 1), (20, 10), (20, 1)] for size in (1, 3, 10)]
SHAPES += [(rows, 1, size) for rows in (5, 6, 8, 12, 20, 30) for size in (1, 10)]


def share_of_nulls_rejected(clusters, cells, items, centre, spread, draws=1500):
    """Two systems are as good, but each has its own strong and weak clusters."""
    random, rejected = np.random.default_rng(1), 0
    cell = np.repeat(np.arange(clusters * cells), items)
    for _ in range(draws):
        effects = random.normal(0, 1, (clusters, 1)) + random.normal(0, spread, (clusters, 2))
        verdicts = random.random((len(cell), 2)) < special.expit(centre + effects)[cell // cells]
        rejected += comparison.paired(verdicts, cell, cell // cells)["p"] < 0.05
    return rejected / draws


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize(("centre", "spread"), [(0, 1), (2, 0)])
def test_at_most_6_percent_of_true_nulls_are_rejected(shape, centre, spread):
    assert share_of_nulls_rejected(*shape, centre, spread) <= 0.06


@given(
    st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1), st.integers(0, 24)), min_size=2, max_size=90),
    st.randoms(),
)
def test_a_difference_has_a_sound_interval_in_any_order(rows, random):
    assume(len({cluster for *_, cluster in rows}) > 1)
    found, shuffled = (
        comparison.paired(each[:, :2], each[:, 2], 24 - each[:, 2])
        for each in (np.array(rows), np.array([(a, b, 24 - c) for a, b, c in random.sample(rows, len(rows))]))
    )
    assert shuffled == pytest.approx(found)
    assert -1 <= found["low"] <= found["difference"] <= found["high"] <= 1 and found["low"] < found["high"]
    assert found["p"] < 0.05 or found["low"] <= 0 <= found["high"]


@pytest.mark.parametrize("values", [[0, 0, 0], [0.3, 0.1 + 0.2, 0.3], [1, 1]])
def test_values_that_all_agree_give_no_interval(values):
    found = statistics.mean(values)
    assert found.value == pytest.approx(values[0]) and np.isnan([found.low, found.high]).all()


def test_holm():
    corrected = comparison.holm(pd.Series([0.04, np.nan, 0.01, 0.03, 0.9]))
    assert corrected.tolist() == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.9], nan_ok=True)


@pytest.mark.parametrize(
    ("templates", "items", "centre", "spread"),
    [(10, 10, 0, 0.5), (10, 50, 1, 0.8), (10, 200, -1, 1), (20, 10, 1.5, 0.8), (20, 100, 0, 1.5)],
)
def test_95_percent_intervals_cover_93_to_97_under_template_effects(templates, items, centre, spread):
    """A template has an effect on both systems, and one half as large on each alone."""
    random = np.random.default_rng(1)

    def chances(*shape):
        shared, own = random.normal(0, spread, (*shape, 1)), random.normal(0, spread / 2, (*shape, 2))
        return special.expit(centre + shared + own + [0.5, 0])

    a, b = chances(10**6).mean(0)
    labels, covered = np.repeat(np.arange(templates), items), []
    for chance in chances(2000, templates):
        verdicts = random.random((templates, items, 2)) < chance[:, None]
        found = comparison.paired(verdicts.reshape(-1, 2), labels, labels)
        low, high = rates.interval(verdicts[..., 0].mean(1), np.arange(templates), templates * items)
        covered.append((found["low"] <= a - b <= found["high"], low <= a <= high))
    assert all(0.93 <= share <= 0.97 for share in np.mean(covered, 0)), np.mean(covered, 0)


def test_differences_are_those_of_the_rates_and_a_useless_system_has_none():
    def reverse(texts):
        return [" ".join("en" if word == "and" else word[::-1] for word in text.split()) for text in texts]

    def again(texts):
        return reverse(texts)

    def unsteady(texts):
        return [text + " hart toch" * (len(text) % 3 == 0) for text in reverse(texts)]

    result = paradox.evaluate(
        [reverse, unsteady, again, lambda texts: [""] * len(texts)], size=2, rules="paper"
    )
    pairs = dict(list(result.comparison.groupby(["system_a", "system_b"])))
    values = {name: rows["value"].to_numpy() for name, rows in result.summary.groupby("system")}
    differing = pairs["reverse", "unsteady"]
    assert list(differing["difference"]) == pytest.approx(values["reverse"] - values["unsteady"])
    assert differing["p"].min() < 0.05 < differing["p_corrected"].max()
    assert pairs["reverse", "again"][["difference", "p"]].drop_duplicates().to_numpy().tolist() == [[0, 1]]
    assert pairs["reverse", "<lambda>"]["difference"].isna().all()
    assert pairs["reverse", "<lambda>"]["warning"].str.contains("no score").all()


@pytest.mark.parametrize(("points", "truth"), [(5, 0), (8, 0.6), (20, 0), (20, 0.8)])
def test_the_interval_of_a_correlation_covers_95_percent_of_few_points(points, truth):
    samples = np.random.default_rng(1).multivariate_normal([0, 0], [[1, truth], [truth, 1]], (400, points))
    found = [statistics.correlation(*sample.T) for sample in samples]
    assert np.mean([each.low <= truth <= each.high for each in found]) >= 0.94
    assert found[0].value == pytest.approx(stats.pearsonr(*samples[0].T).statistic)
