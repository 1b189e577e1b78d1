import pytest
from hypothesis import given
from hypothesis import strategies as st

import paradox
from paradox.findings import remedies


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("I see the king, and he eats an egg.", ["I see the king.", "He eats an egg."]),
        ("I buy bread, milk, and eggs.", ["I buy bread, milk, and eggs."]),
        ("", [""]),
    ],
)
def test_a_sentence_is_cut_between_clauses(sentence, expected):
    assert remedies.split(sentence) == expected


@given(
    st.lists(
        st.sampled_from(["we eat an egg", "Anna sees Bo", "eggs", "he runs, too"]), min_size=1, max_size=5
    )
)
def test_joining_undoes_cutting(parts):
    sentence = ", and ".join(parts) + "."
    assert remedies.join(remedies.split(sentence), sentence, "and") == sentence


def test_cutting_games_the_conjunct_tests_and_no_other(dutch):
    plain = paradox.load_system("desk-full")
    result = paradox.evaluate([plain, remedies.by_clause(plain, dutch)], size=2, tests=["systematicity"])
    whole, cut = (
        rates.set_index("condition")["value"] for _, rates in result.summary.groupby("system", sort=False)
    )
    assert whole["s3"] < 0.8 and cut["s3"] >= 0.95 and whole["np"] == cut["np"]
