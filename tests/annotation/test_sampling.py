import itertools

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from paradox.annotation import sampling
from paradox.annotation.suggestions import suggest


def items(sizes):
    strata = itertools.product(["small", "full"], ["synthetic", "natural"], ["s1_prime", "s3"])
    rows = [
        {"system": f"{group}{line % 2}", "group": group, "seed": str(line % 2), "step": step, "data": data}
        | {"condition": condition, "line": line, "verdict": verdict, "source": f"{step} {verdict}"}
        for (group, data, condition), size in zip(strata, sizes, strict=True)
        for line in range(size)
        for step, verdict in (("100", "0"), ("100", "1"), ("100", ""), ("20", "0"))
    ]
    return pd.DataFrame(rows).assign(test="systematicity")


@given(st.lists(st.integers(1, 6), min_size=8, max_size=8), st.integers(1, 40))
def test_strata_are_even_as_far_as_they_reach(sizes, wanted):
    drawn = sampling.sample(items(sizes), {"systematicity": wanted}, 1)
    assert len(drawn) == drawn["id"].nunique() == min(wanted, sum(sizes))
    assert set(drawn["source"]) == {"100 0"}  # inconsistent, and of the last checkpoint
    by = ["group", "data", "condition"]
    have = items(sizes).groupby(by).size() // 4
    taken = drawn.groupby(by).size().reindex(have.index, fill_value=0)
    assert ((taken >= taken.max() - 1) | (taken == have)).all()


def test_the_seed_alone_decides_and_the_order_hides_the_system():
    table = items([20] * 8)
    first, same, other = (
        sampling.sample(rows, {"systematicity": 40}, seed)
        for rows, seed in ((table, 1), (table[::-1], 1), (table, 2))
    )
    assert list(first["id"]) == list(same["id"])
    assert set(first["id"]) != set(other["id"])
    assert 10 < (first["group"] != first["group"].shift()).sum() < 30


def test_suggestions(dutch):
    cases = {
        ("De koning eet de aubergine.", "De koning eet de eggplant."): "synonym_untranslated",
        ("De koning eet de aubergine.", "De koning eet."): "synonym_omitted",
        ("De koning eet de aubergine.", "De koning, eet de Aubergine"): "formatting",
        ("De koning eet de aubergine.", "De vorst eet de aubergine."): "",
        ("De koning eet de aubergine.", "De koning eet de stoel."): "",
    }
    pairs = pd.DataFrame(list(cases), columns=["translation", "variant_translation"]).assign(
        test="substitutivity",
        word="aubergine",
        source="He eats the aubergine.",
        variant="He eats the eggplant.",
    )
    assert suggest(pairs, dutch) == list(cases.values())
