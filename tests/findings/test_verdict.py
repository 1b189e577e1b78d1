"""The rule, on made-up studies whose truth is known."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from paradox import System
from paradox.findings import inside, series, verdict
from paradox.findings.series import CONTEXTS, Series
from paradox.findings.verdict import Part
from paradox.results import published
from paradox.scoring.statistics import Estimate, contrast

SIZES = ("small", "medium", "full")
WORDS = [f"word {n}" for n in range(10)]
TESTS = {
    "s1_prime": "systematicity",
    "s3": "systematicity",
    "sentence": "substitutivity",
    "synonym": "substitutivity",
}


def study(sign=1, seeds=(1, 2, 3), unknown="", course=(0, 0.8, 0.3)):
    """With `sign` 1 all is as in the paper, and with -1 each difference is the other way round."""
    random, final, curves, controls = np.random.default_rng(1), [], [], []
    for (rank, group), seed, word in itertools.product(enumerate(SIZES), seeds, WORDS):
        run = {
            "system": f"{group}{seed}",
            "group": group,
            "seed": seed,
            "template": word,
            "word": word,
            "n": 400,
        }
        controls.append(run | {"known": group != unknown})
        for condition, data in itertools.product([*TESTS, "literal"], [*CONTEXTS, "unsupportive"]):
            rate = 0.1 * (condition in ("s1_prime", "synonym")) - 0.1 * (data == "natural")
            rate += 0.1 * (1 - rank if condition == "literal" else rank - 1)
            rate = 0.5 + sign * (0.47 if data == "unsupportive" else rate)
            cell = run | {"test": TESTS.get(condition, "idioms"), "condition": condition, "data": data}
            final.append(cell | {"hits": random.binomial(400, rate)})
            for step, rate in enumerate(course if condition == "literal" else ()):
                curves.append(cell | {"step": step, "hits": random.binomial(400, rate)})
    flags = dict.fromkeys(["excluded", "empty", "copied", "constant"], 0)
    return Series(pd.DataFrame(final).assign(**flags), pd.DataFrame(curves), pd.DataFrame(controls))


def verdicts(*arguments, **options):
    return {
        key: verdict.verdict(parts)
        for key, parts in verdict.claims(study(*arguments, **options)).items()
        if parts
    }


def test_claims_hold_where_they_are_true_and_fail_where_they_are_false():
    assert set(verdicts().values()) == {"holds"}
    assert {key for key, found in verdicts(-1).items() if found != "fails"} == {"distant", "phases"}


def test_a_plateau_is_no_third_phase():
    assert verdicts(course=(0, *[0.6] * 15))["phases"] != "holds"


def test_one_seed_decides_nothing():
    assert set(verdicts(seeds=[1]).values()) == {"undecided"}


def test_a_size_that_fails_the_controls_is_left_out():
    made = study(unknown="small")
    assert verdict.judged_groups(made) == ["medium", "full"]
    assert set(verdicts(unknown="small").values()) == {"holds"}
    assert verdict.claims(made)["data"][0].what == "consistency in systematicity, at full minus at medium"
    assert verdict.claims(study())["data"][0].what == "consistency in systematicity, at full minus at small"


def test_one_size_that_passes_cannot_decide_a_claim_about_sizes():
    made = study()
    alone = Series(made.final, made.curves, made.controls.assign(known=made.controls["group"] == "full"))
    found = {key: verdict.verdict(parts) for key, parts in verdict.claims(alone).items()}
    assert (found["data"], found["literal"], found["s3"]) == ("undecided", "undecided", "holds")


def test_a_size_with_one_seed_is_left_out():
    made = study()
    final = made.final.query("group != 'full' or seed == 1")
    assert verdict.judged_groups(Series(final, made.curves, made.controls)) == ["small", "medium"]


def test_the_authors_seeds_average_to_their_published_tables():
    theirs, names = series.authors(), {"size": "group", "epoch": "step"}
    assert set(theirs.final.groupby("group")["seed"].nunique()) == {5}
    consistency = pd.concat(map(theirs.rates, ["systematicity", "substitutivity"]))
    for means, name, keys in (
        (consistency, "consistency", ["condition"]),
        (theirs.curve(), "literal", ["step"]),
    ):
        printed = published.table(name).rename(columns=names).set_index(["group", "data", *keys])["value"]
        found = means.groupby(["group", "data", *keys])["value"].mean()
        assert list(found[printed.index]) == pytest.approx(list(printed), abs=0.0051)


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ([(1, 2), (1, 2)], "holds"),
        ([(1, 2), (-1, 2)], "undecided"),
        ([(-1, 2), (-2, -1)], "fails"),
        ([], "undecided"),
    ],
)
def test_a_claim_needs_all_its_parts(bounds, expected):
    assert verdict.verdict([Part("", Estimate(0, *each)) for each in bounds]) == expected


@pytest.mark.parametrize(("of_seeds", "of_clusters"), [(1, 0.1), (0.1, 1), (0.3, 1)])
def test_the_interval_covers_the_truth_whichever_spread_is_larger(of_seeds, of_clusters):
    random, covered = np.random.default_rng(1), 0
    table = pd.DataFrame(itertools.product("ab", range(3), range(10)), columns=["group", "seed", "cluster"])
    for _ in range(150):
        values = of_seeds * random.standard_normal((2, 3, 1)) + of_clusters * random.standard_normal(
            (2, 1, 10)
        )
        found = contrast(table.assign(value=values.ravel()), {"a": 1, "b": -1})
        covered += found.low < 0 < found.high
    assert 0.9 <= covered / 150 < 1


def test_the_last_model_of_each_run_is_found():
    rows = [("a", "1", "900"), ("a", "1", "1000"), ("a", "2", "50"), ("b", "1", "7")]
    runs = [System("", list, {}, row=dict(zip(["group", "seed", "step"], row, strict=True))) for row in rows]
    assert series.last_models(runs) == runs[1:]


def test_a_slope_is_found_within_clusters_and_not_between_them():
    random, clusters = np.random.default_rng(1), np.repeat(range(10), 50)
    x, controls = clusters + random.standard_normal(500), pd.get_dummies(clusters).to_numpy()
    confounded, real = (
        inside.slope(y + random.standard_normal(500), x, controls, clusters) for y in (clusters, 0.5 * x)
    )
    assert confounded.low < 0 < confounded.high
    assert 0 < real.low < 0.5 < real.high


@pytest.mark.parametrize(
    ("course", "starts"),
    [
        ((0, 0.1, 0.5, 0.8, 0.3), {"1": 0, "2": 2, "3": 3}),
        ((0, 0.6, 0.7, 0.8), {"1": 0, "2": 1}),
        ((0, 0, 0), {}),
    ],
)
def test_a_phase_is_marked_only_where_it_occurs(course, starts):
    assert verdict.phases(study(course=course), "full") == starts


def test_rates_keep_the_spread_of_the_seeds_apart_from_that_of_the_items():
    made = study()
    by_seed = Series(made.final.assign(hits=100 * made.final["seed"]), made.curves, made.controls)
    row = by_seed.rates("systematicity").iloc[0]
    assert list(row[["value", "least", "most", "seeds"]]) == [0.5, 0.25, 0.75, 3]
    assert row[["low", "high"]].isna().all()  # items that do not vary give no interval
    by_item = Series(
        made.final.assign(hits=40 * made.final["word"].map(WORDS.index)), made.curves, made.controls
    )
    row = by_item.rates("systematicity").iloc[0]
    assert row["least"] == row["most"] == pytest.approx(0.45)
    assert (row["low"], row["high"]) == pytest.approx(
        stats.ttest_1samp(np.arange(10) / 10, 0).confidence_interval()
    )


def test_an_undecided_claim_says_whether_an_effect_like_the_papers_is_excluded():
    from paradox.book import verdicts

    ours, wording = {"a": [Part("", Estimate(0, -0.1, 0.1))]}, {"a": ("It rises", "")}
    for theirs, verb in ((0.5, "excludes"), (0.05, "leaves room for")):
        assert verb in verdicts.undecided(ours, {"a": [Part("", Estimate(theirs, 0.01, 1))]}, wording)


def test_a_steadied_copy_is_no_further_size():
    runs = [
        System("", list, {}, row={"group": group})
        for group in ("small", "small-steady", "medium", "mine-steady")
    ]
    assert [system.row["group"] for system in series.of_sizes(runs)] == ["small", "medium", "mine-steady"]
