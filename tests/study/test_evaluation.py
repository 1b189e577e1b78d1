import pytest

import paradox
from paradox import suites
from paradox.study import evaluation


def word_by_word(sentences):
    """Perfectly local: each word is reversed, whatever stands around it."""
    return [" ".join("en" if word == "and" else word[::-1] for word in text.split()) for text in sentences]


def test_a_local_translator_is_systematic():
    summary = paradox.evaluate(word_by_word, size=5, tests=["systematicity"]).summary.set_index("condition")
    assert summary.loc[["np", "vp"], "value"].tolist() == [1, 1]
    assert summary.loc[["s1_prime", "s3"], "value"].min() == 1
    assert (summary["warning"] == "").all()


@pytest.mark.parametrize(
    ("system", "warning"),
    [
        (lambda sentences: [""] * len(sentences), "empty translation"),
        (lambda sentences: ["Ja."] * len(sentences), "one and the same translation"),
        (lambda sentences: sentences, "the source as their translation"),
    ],
)
def test_a_degenerate_system_is_flagged_in_every_row(system, warning):
    assert paradox.evaluate(system, size=1).summary["warning"].str.contains(warning).all()


def test_a_natural_idiom_with_a_literal_reference_is_left_out(authors_folder):
    summary = paradox.evaluate(lambda texts: ["Mijn hart."] * len(texts), authors_folder).summary
    row = summary.set_index(["condition", "data"]).loc["literal", "natural"]
    assert row[["value", "n", "excluded"]].tolist() == [1, 2, 1]


def test_a_desk_model_is_tested_on_held_out_items_only(authors_folder):
    options = {"size": "all", "tests": ["substitutivity"]}
    held_out = suites.load(authors_folder, **options).items["held_out"]
    result = paradox.evaluate(["desk-full", "cmd:cat"], authors_folder, **options)
    assert result.items["system"].value_counts().to_dict() == {"desk-full": held_out.sum(), "cmd:cat": 80}
    assert [system["held_out_only"] for system in result.signature["systems"]] == [True, False]


def test_two_systems_cannot_share_a_name():
    with pytest.raises(paradox.InputError, match="Two systems"):
        evaluation.evaluate(["cmd:cat", "cmd:cat"], size=1)
