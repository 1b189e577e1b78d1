"""A reader's own test and own model, from their own notebook."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import paradox
from paradox import InputError
from paradox.results.dots import of_summary

ANIMALS = {"animal": ["dog", "cat", "horse"]}


def backwards(sentences):
    return [" ".join(word[::-1] for word in each.strip(".").split()) + "." for each in sentences]


def same_words(translation, variant_translation):
    return sorted(translation.lower().strip(".").split()) == sorted(
        variant_translation.lower().strip(".").split()
    )


def swaps(rule=same_words, **columns):
    return pd.DataFrame(
        {
            "condition": "swap",
            "source": ["The {animal} sees the {animal'}.", "The {animal} eats fish."],
            "variant": ["The {animal'} sees the {animal}.", "The {animal} eats grass."],
            "rule": rule,
        }
        | columns
    )


@pytest.mark.parametrize("rules", ["audited", "paper"])
def test_a_function_judges_each_filling_of_the_users_slots(rules):
    result = paradox.evaluate(backwards, swaps(), rules=rules, slots=ANIMALS)
    assert result.items.groupby("template")["verdict"].agg(list).tolist() == [[1] * 6, [0] * 3]
    assert result.summary[["condition", "value", "n"]].values.tolist() == [["swap", 0.5, 9]]
    assert set(result.items["rule"]) == {"same_words()"}


def test_none_leaves_an_item_out_and_numpys_booleans_count():
    pairs = swaps([lambda *_: None, lambda *_: np.True_])
    summary = paradox.evaluate(backwards, pairs, slots=ANIMALS).summary
    assert summary[["value", "n", "excluded"]].values.tolist() == [[1, 3, 6]]


def test_a_function_is_not_taken_for_the_rule_of_its_name():
    def same(*_):
        return True

    items = paradox.evaluate(backwards, swaps([same, "same"]), slots=ANIMALS).items
    assert items.groupby("template")["verdict"].mean().tolist() == [1, 0]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda *_: 1, "returned 1"),
        (lambda *_: "yes", "returned 'yes'"),
        (lambda *_: 1 / 0, "raised ZeroDivisionError"),
        (lambda _: True, "raised TypeError"),
    ],
)
def test_a_faulty_rule_is_named_with_its_row(rule, message):
    with pytest.raises(InputError, match=f"Row 2 .*eats fish.* {message}"):
        paradox.evaluate(backwards, swaps([same_words, rule]).set_axis(["x", "y"]), slots=ANIMALS)


def test_a_stored_result_names_the_function_and_keeps_its_verdicts(tmp_path, paradox):
    from paradox import evaluate

    for name, rules in (("old", "paper"), ("new", "audited")):  # so that both are judged again
        evaluate(backwards, swaps(), rules=rules, slots=ANIMALS, explain=True).write(tmp_path / name)
    assert "same_words()" in (tmp_path / "new/report.html").read_text()
    assert paradox("compare", tmp_path / "old", tmp_path / "new", "--out", tmp_path / "both")[0] == 0
    compared = pd.read_csv(tmp_path / "both/comparison.tsv", sep="\t")
    assert compared[["value_a", "value_b"]].values.tolist() == [[0.5, 0.5]]


def test_a_suite_with_a_function_is_not_exported(tmp_path):
    with pytest.raises(InputError, match="cannot hold a function"):
        paradox.load_suite(swaps(), slots=ANIMALS).write(tmp_path / "suite")
    assert not (tmp_path / "suite").exists()


def test_a_dataframe_gives_what_its_file_gives(tmp_path):
    frame = swaps([None, "contains"], words=[np.nan, "hsif, ssarg"], cluster=[1, 2]).rename(columns=str.title)
    frame.to_csv(tmp_path / "pairs.csv", index=False)
    of_frame, of_file = (
        paradox.evaluate(backwards, each, slots=ANIMALS) for each in (frame, tmp_path / "pairs.csv")
    )
    pd.testing.assert_frame_equal(of_frame.items, of_file.items)


@pytest.mark.parametrize(
    ("pairs", "slots", "message"),
    [
        (swaps(), None, "row 1: there is no slot {animal}"),
        (swaps(), {"animal": "dog"}, "needs a list of words"),
        (swaps(), {"animal": ["dog", ""]}, "needs a list of words"),
        (swaps(), {"animal": ["dog", "dog"]}, "needs 2 different words"),
        (swaps(), ["dog"], "must be a dict"),
        (swaps().drop(columns="source"), ANIMALS, "needs a column source"),
        (swaps().head(0), ANIMALS, "no rows"),
        (swaps(variant=["The {animal}.", None]), ANIMALS, "row 2: the variant is empty"),
        ("generated", ANIMALS, "slots go with your own pairs"),
    ],
)
def test_bad_pairs_or_slots_are_refused(pairs, slots, message):
    with pytest.raises(InputError, match=message):
        paradox.load_suite(pairs, slots=slots)


@pytest.mark.parametrize(
    "phrase", ["an uncle", "a unicorn", "an hour", "a horse", "an owl", "a one-way street", "a New York cab"]
)
def test_an_own_word_gets_its_article_and_keeps_its_capitals(phrase):
    word = phrase.partition(" ")[2]
    pairs = pd.DataFrame({"source": ["I see a {thing}."], "variant": ["{Thing} here."]})
    item = paradox.load_suite(pairs, slots={"thing": [word]}).items.iloc[0]
    assert (item["source"], item["variant"]) == (f"I see {phrase}.", f"{word[0].upper()}{word[1:]} here.")


@given(st.sets(st.text("abcdefg", min_size=1), min_size=2, max_size=6), st.integers(1, 40), st.integers(0, 9))
def test_fillings_are_distinct_and_as_many_as_fit(words, size, seed):
    items = paradox.load_suite(swaps().head(1), size=size, seed=seed, slots={"animal": words}).items
    assert items["source"].nunique() == len(items) == min(size, len(words) * (len(words) - 1))


def test_the_plot_has_each_rate_and_a_notebook_can_show_it():
    figure = paradox.evaluate(backwards, swaps(condition=["$a$", "b"]), slots=ANIMALS).plot()
    assert [each.get_text() for each in figure.axes[0].get_yticklabels()] == ["own: $a$", "own: b"]
    assert sorted(figure.axes[0].collections[-1].get_offsets()[:, 0]) == [0, 1]
    assert figure._repr_png_().startswith(b"\x89PNG")
    figure.savefig(io.BytesIO())


def test_a_function_serves_as_the_system_of_judge():
    suite = paradox.load_suite(swaps(), slots=ANIMALS)
    items = paradox.judge(
        suite, dict(zip(suite.lines(), backwards(suite.lines()), strict=True)), system=backwards
    )
    pd.testing.assert_frame_equal(items, paradox.evaluate(backwards, suite).items)


def test_a_seed_repeats_the_samples_and_each_sentence_and_call_draws_anew():
    english = ["The teacher often visits the old king in the big house."] * 40

    def sampler(seed):
        return paradox.load_system("desk-large", beam=1, temperature=1, seed=seed)

    first = sampler(3)
    drawn = first.translate(english)
    assert len(set(drawn)) > 20 and first.translate(english) != drawn
    assert sampler(3).translate(english) == drawn != sampler(4).translate(english)
    assert first.translate(english) != drawn  # though it has been loaded again
    assert sampler(None).translate(english) != sampler(None).translate(english)


def test_a_chat_server_gets_another_seed_for_each_repeated_sentence(server):
    for _ in range(2):
        paradox.load_system("openai:any", temperature=1, seed=3, workers=1).translate(["Go.", "Go."])
    seeds = [body["seed"] for *_, body in server.seen]
    assert seeds[:2] == seeds[2:] and seeds[0] != seeds[1]


@pytest.mark.parametrize("kind", ["desk", "hf"])
def test_a_vector_is_the_pooled_last_layer_whatever_else_is_encoded(kind, request):
    model = "desk-small" if kind == "desk" else f"hf:{request.getfixturevalue('tiny_bert')}"
    texts = ["The old dog sleeps in the house.", "Go.", "Go."]
    vectors, states = paradox.encode(model, pd.Series(texts)), paradox.encode(model, texts, None)
    assert np.allclose(vectors, [each[-1].mean(0) for each in states], atol=1e-5)
    assert np.allclose(paradox.encode(model, texts, "end mark"), [each[-1, -1] for each in states], atol=1e-5)
    assert np.allclose(paradox.encode(model, ["Go."])[0], vectors[1], atol=1e-5)
    random = [paradox.encode(model, texts, untrained=True, seed=seed) for seed in (2, 3, 2)]
    assert np.array_equal(random[0], random[2]) and not np.allclose(random[0], random[1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("desk-huge", ["Go."]), "Unknown encoder"),
        (("desk-small", "Go."), "must be a list"),
        (("desk-small", ["Go.", " "]), "none of them empty"),
        (("desk-small", ["Go."], "max"), "pooling must be"),
        (("desk-small", ["Go on. " * 500]), "the limit is 496"),
        (("ct2:nowhere", ["Go."]), "Only a Transformer"),
    ],
)
def test_encode_refuses(arguments, message):
    with pytest.raises(InputError, match=message):
        paradox.encode(*arguments)


@pytest.mark.parametrize(("systems", "letters"), [(5, 19), (3, 32), (4, 49)])
def test_long_names_of_systems_stay_inside_the_figure(systems, letters):
    rate = {"test": "own", "condition": "swap", "data": "own", "value": 0.5, "low": 0.4, "high": 0.6}
    summary = pd.DataFrame([rate | {"system": str(number).ljust(letters, "W")} for number in range(systems)])
    figure = of_summary(summary)
    figure.draw_without_rendering()
    assert figure.legends[0].get_window_extent().width <= figure.bbox.width
