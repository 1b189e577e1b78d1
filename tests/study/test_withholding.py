import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

from paradox import languages
from paradox.study import results, withholding
from paradox.study.series import Series

HALVES = pd.DataFrame({"word": list("pqrstu"), "half": list("ababab")})
LACKS = dict(HALVES.to_numpy())


def runs(hits, steps=(("a", 100), ("b", 100)), unknown=()):
    """`hits(word, half, data)` of 100 items are literal."""
    rows = [
        (f"full {half}", 1, step, "idioms", "literal", data, "", word, hits(word, half, data), 100)
        for half, step in steps
        for word in LACKS
        for data in ("synthetic", "natural", "unsupportive")
    ]
    columns = ["group", "seed", "step", "test", "condition", "data", "template", "word", "hits", "n"]
    counts = pd.DataFrame(rows, columns=columns)
    controls = [(f"full {half}", word, (word, half) not in unknown) for half in "ab" for word in LACKS]
    return Series(counts, counts, pd.DataFrame(controls, columns=["group", "word", "known"]))


def test_the_effect_is_the_paired_difference_over_idioms():
    random = np.random.default_rng(1)
    seen, withheld = ({word: random.integers(100) for word in LACKS} for _ in range(2))
    found = runs(lambda word, half, _: (withheld if LACKS[word] == half else seen)[word])
    effect = withholding.effect(withholding.rates(found, HALVES))
    expected = ttest_rel(list(withheld.values()), list(seen.values())).confidence_interval()
    assert [100 * effect.low, 100 * effect.high] == pytest.approx(list(expected))


def test_neither_a_more_literal_run_nor_the_unsupportive_context_makes_an_effect():
    def hits(word, half, data):
        return 100 * (LACKS[word] == half) if data == "unsupportive" else {"a": 70, "b": 20}[half]

    assert withholding.effect(withholding.rates(runs(hits), HALVES)).value == pytest.approx(0)


def test_an_idiom_is_known_only_if_both_runs_pass_its_control():
    table = withholding.rates(runs(lambda *_: 50, unknown={("p", "a"), ("q", "a"), ("q", "b")}), HALVES)
    assert list(table.loc[~table["known"], "word"]) == ["p", "q"]


def test_the_curves_end_where_the_shorter_run_does():
    found = runs(
        lambda word, half, _: 80 if LACKS[word] == half else 30, [("a", 100), ("b", 100), ("a", 200)]
    )
    curves = withholding.curves(found, HALVES).set_index(["exposure", "step"])["value"]
    assert curves.to_dict() == pytest.approx({("withheld", 100): 0.8, ("seen", 100): 0.3})


def test_each_recorded_idiom_was_met_by_one_run_and_never_by_the_other():
    pairs = results.recorded("withholding-idioms").pivot(index="word", columns="exposure", values="pairs")
    assert set(pairs.index) == set(languages.load("nl").idioms)
    assert (pairs["seen"] > 0).all() and (pairs["withheld"] == 0).all()


def test_the_recorded_runs_had_as_many_pairs_and_ended_by_patience():
    first, second = results.recorded("withholding-runs").itertuples()
    assert first.pairs == second.pairs and first.data_sha256 != second.data_sha256
    assert first.updates < first.max_updates and second.updates < second.max_updates
