import random
import re

import pytest

import paradox
from paradox import evaluation, suites


def word_by_word(texts):
    """Perfectly local: each word is reversed, whatever stands around it."""
    return [re.sub(r"\w+", lambda word: "en" if word[0] == "and" else word[0][::-1], each) for each in texts]


def test_a_local_translator_is_systematic():
    summary = paradox.evaluate(word_by_word, size=5, tests=["systematicity"]).summary.set_index("condition")
    assert summary.loc[["np", "vp"], "value"].tolist() == [1, 1]
    assert summary.loc[["s1_prime", "s3"], "value"].min() == 1
    assert (summary["excluded"] == 0).all()


@pytest.mark.parametrize(
    ("system", "warning"),
    [
        (lambda texts: [""] * len(texts), "empty translation"),
        (lambda texts: ["Ja."] * len(texts), "one and the same translation"),
        (lambda texts: texts, "the source as their translation"),
        (lambda texts: [" . "] * len(texts), "empty translation"),
        (
            lambda texts: [each.lower().replace(".", " .") for each in texts],
            "the source as their translation",
        ),
    ],
)
@pytest.mark.parametrize("rules", ["paper", "audited"])
def test_a_degenerate_system_gets_a_warning_and_no_score(system, warning, rules):
    summary = paradox.evaluate(system, size=1, rules=rules).summary
    assert summary["warning"].str.contains(warning).all()
    assert summary[["value", "low", "high"]].isna().all(axis=None)


def test_a_rate_of_mostly_empty_translations_is_withheld_and_the_others_stand():
    def silent_on_idioms(texts):
        return ["" if '"' in text else each for text, each in zip(texts, word_by_word(texts), strict=True)]

    summary = paradox.evaluate(silent_on_idioms, size=1, rules="paper").summary
    summary = summary.set_index(["condition", "data"])
    assert summary.index[summary["value"].isna()].tolist() == [("literal", "synthetic")]


def test_the_noise_floor_is_measured_past_the_cache():
    dice = random.Random(1)

    def flaky(texts):
        return [text + " uh" * (dice.random() < 0.5) for text in word_by_word(texts)]

    for _ in range(2):
        result = paradox.evaluate([flaky, word_by_word], size=1, cache_key="noise")
        noisy, steady = (each["noise_floor"] for each in result.signature["systems"])
        assert 35 <= noisy["changed"] <= 65
        assert steady == {"sentences": 100, "changed": 0}
        warned = result.summary["warning"].str.contains("translated again")
        assert list(warned) == list(result.summary["system"] == "flaky")


def test_a_function_that_can_answer_only_the_whole_suite_is_still_scored():
    answers = word_by_word(suites.load_suite(size=3, tests=["systematicity"]).lines())
    result = paradox.evaluate(lambda _: answers, size=3, tests=["systematicity"])
    assert result.summary["value"].notna().all()
    assert "noise_floor" not in result.signature["systems"][0]


def test_audited_rules_give_a_rate_over_the_idioms_whose_keyword_is_known():
    def knows_heart(texts):
        return [text.replace("traeh", "hart ") for text in word_by_word(texts)]

    summary = paradox.evaluate(knows_heart, size=1, rules="audited", tests=["idioms"]).summary
    rows = summary[summary["data"] == "synthetic"].set_index("condition")
    assert rows[["value", "n", "excluded"]].to_numpy().tolist() == [[0.05, 200, 0], [1, 10, 190]]
    assert "fails 19 of 20 controls" in rows.loc["literal", "warning"]


@pytest.mark.parametrize("rules", ["paper", "audited"])
def test_a_natural_idiom_with_a_literal_reference_is_left_out(authors_folder, rules):
    def literal(texts):
        return [f"Wij kennen het door hart, regel {number}." for number in range(len(texts))]

    summary = paradox.evaluate(literal, authors_folder, tests=["idioms"], rules=rules, noise=0).summary
    row = summary.set_index(["condition", "data"]).loc["literal", "natural"]
    assert row[["value", "n", "excluded"]].tolist() == [1, 2, 1]


def test_a_desk_model_is_tested_on_held_out_items_only(authors_folder):
    options = {"size": "all", "tests": ["substitutivity"]}
    held_out = suites.load_suite(authors_folder, **options).items["held_out"]
    result = paradox.evaluate(["desk-full", "cmd:cat"], authors_folder, **options)
    assert result.items["system"].value_counts().to_dict() == {"desk-full": held_out.sum(), "cmd:cat": 80}
    assert [system["held_out_only"] for system in result.signature["systems"]] == [True, False]


def test_two_systems_cannot_share_a_name():
    with pytest.raises(paradox.InputError, match="Two systems"):
        evaluation.evaluate(["cmd:cat", "cmd:cat"], size=1)
