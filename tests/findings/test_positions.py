import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

import paradox
from paradox import languages, systems
from paradox.findings import positions
from paradox.systems.network import EncoderDecoder

SECOND = ", and the group of friends in the boat meets the queen."
subwords = st.lists(st.sampled_from("abc"), max_size=5)


@pytest.fixture(scope="module")
def model():
    return EncoderDecoder.load(systems.MODELS / "desk-large")


def test_numpy_writes_what_ctranslate2_does_with_a_beam_of_one(model):
    english = paradox.load_suite(size=1).lines()[::40]
    theirs = paradox.load_system("desk-large", beam=1).translate(english)
    ours = [model.text(model.greedy(model.pieces(each))) for each in english]
    assert len(english) > 10 and sum(map(str.__ne__, ours, theirs)) <= 1


def test_it_goes_on_from_a_prefix_and_feels_the_positions_on_each_side(model):
    source = model.pieces(f"The teacher visits the director{SECOND}")
    whole, backwards = model.greedy(source), range(len(source))[::-1]
    assert model.greedy(source, prefix=whole[:4]) == whole[4:]
    assert model.greedy(source, backwards) != whole
    assert model.greedy(source, None, whole[:4], [0, 40, 80, 120]) != whole[4:]


def test_it_never_writes_the_unknown_subword_however_likely_that_is(model):
    source = model.pieces("The teacher visits the director.")
    whole, table = model.greedy(source), model.weights["decoder/embeddings/weight"].copy()
    table[model.numbers["<unk>"]] = 10 * table[model.numbers[whole[0]]]
    tempted = dataclasses.replace(model, weights=model.weights | {"decoder/embeddings/weight": table})
    assert tempted.greedy(source) == whole


@given(subwords, subwords, subwords, subwords)
def test_shared_subwords_get_the_positions_that_they_have_in_the_other(start, own, other, end):
    own, other = [*start, "x", *own, "x", *end], [*start, "y", *other, "y", *end]
    found = positions.positions_as_in(own, other)
    assert len(found) == len(own) and list(found) == sorted(found)
    assert [other[each] for each, piece in zip(found, own, strict=True)][len(own) - len(end) :] == end
    assert found[: len(start)] == tuple(range(len(start)))
    assert positions.positions_as_in(own, own) == tuple(range(len(own)))


def test_where_nothing_moves_only_the_words_can_flip(model):
    pair = [f"The teacher visits the {noun}{SECOND}" for noun in ("girl", "boy")]
    prefixes = [positions.first_clause(model, each, languages.load("nl")) for each in pair]
    assert len({*map(len, prefixes)}) == len({len(model.pieces(each)) for each in pair}) == 1
    found = positions.flips(model, pair, prefixes)
    assert not found[positions.POSITIONS] and found[positions.WORDS] == found[positions.EVERYTHING]


def test_changing_everything_is_the_test_itself(monkeypatch):
    suite = paradox.load_suite(size=2, tests=["systematicity"]).where("condition == 's3'")
    monkeypatch.setattr(positions.desk, "natural_items", lambda *_: suite)
    found = positions.measure(["systematicity"])
    greedy = paradox.load_system("desk-large", beam=1)
    judged = paradox.evaluate(greedy, size=2, tests=["systematicity"], rules="paper", noise=0).items
    both = found.merge(
        judged, left_on=["condition", "cluster", "line"], right_on=["condition", "template", "line"]
    )
    assert both["verdict"].nunique() == 2 and (both[positions.EVERYTHING] == both["verdict"]).sum() <= 1
