from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import ChartParser

from paradox import InputError, suites
from paradox.io.datasets import held_out
from paradox.suites import generated, grammar
from paradox.suites.suite import sentences
from paradox.text.sentences import detokenise, words

VERBS = ("Transitive", "Intransitive", "Report")


@pytest.fixture(scope="module")
def items():
    return suites.load_suite(size=3, seed=5).items


def parses(sentence):
    return any(ChartParser(grammar.grammar()).parse(words(sentence)))


def changes(item):
    pairs = zip(item.source.split(), item.variant.split(), strict=True)
    return [index for index, (old, new) in enumerate(pairs) if old != new]


@pytest.mark.parametrize(
    ("sentence", "grammatical"),
    [
        ("The boy sees the king.", True),
        ("The boy see the king.", False),
        ("The boy and the girl sees the king.", False),
        ("The group of men in the car sees the king.", True),
        ("The group of men in the car see the king.", False),
        ("The men that walks see the king.", False),
    ],
)
def test_verbs_agree(sentence, grammatical):
    assert parses(sentence) == grammatical


@given(st.sampled_from(grammar.TEMPLATES), st.integers(0, 10**6), st.sampled_from([0, -1]))
def test_a_replaced_noun_leaves_a_grammatical_sentence(template, seed, which):
    random = Random(seed)
    tree = grammar.sample(template, random)
    changed = grammar.replace_noun(tree, grammar.nouns(tree)[which], random)
    assert changed != tree
    assert parses(grammar.sentence(changed))


def test_every_cell_has_its_size(items):
    assert items.groupby(["condition", "data"]).size().to_dict() == {
        **{(condition, "synthetic"): 10 * 3 for condition in ("np", "vp", "s1_prime", "s3")},
        **{(condition, "synthetic"): 10 * 20 * 3 for condition in ("sentence", "synonym", "literal")},
        ("literal", "unsupportive"): 20 * 3,
    }


def test_each_condition_changes_what_it_names(items):
    synonyms = dict(generated.synonyms()[["british", "american"]].to_numpy())
    verbs = {word for kind, own in grammar.vocabulary().items() for word in own if kind.startswith(VERBS)}
    for item in items.itertuples():
        if item.condition in ("np", "vp", "s1_prime"):
            assert len(changes(item)) == 1
            has_a_verb_before = bool(verbs & set(words(item.source)[: changes(item)[0]]))
            assert has_a_verb_before == (item.condition != "np")
        if item.condition in ("s1_prime", "s3"):
            assert item.source != item.variant
            assert item.source.split(", and ")[1] == item.variant.split(", and ")[1]
        if item.test == "substitutivity":
            assert item.source.replace(item.word, synonyms[item.word]) == item.variant != item.source
        if item.test == "idioms":
            assert item.word in item.source.lower()
        if item.data == "unsupportive":
            assert len(item.source.split()) == 10 + len(item.word.split())


def test_sentences_are_plain_text(items):
    assert all(detokenise(sentence) == sentence for sentence in sentences(items))


def test_the_seed_decides_and_a_smaller_suite_is_part_of_a_larger(items):
    assert set(sentences(suites.load_suite(size=2, seed=5).items)) < set(sentences(items))
    assert len(set(sentences(suites.load_suite(size=2, seed=6).items)) & set(sentences(items))) < 20


def test_the_held_out_rule_is_the_one_that_the_shipped_model_trained_under():
    assert [n for n in range(20) if held_out(f"Sentence {n}.")] == [8, 12, 15, 17]


@pytest.mark.parametrize(
    "option", [{"size": 0}, {"size": "ten"}, {"size": 1.5}, {"seed": "1"}, {"tests": ["x"]}]
)
def test_bad_options_are_named(option):
    with pytest.raises(InputError, match=f"^{next(iter(option))} must be"):
        suites.load_suite(**option)


@pytest.mark.parametrize("suite", ["generated", "paper"])
def test_a_test_that_the_suite_lacks_is_refused_with_those_that_it_has(suite):
    with pytest.raises(InputError, match="has only the tests systematicity, substitutivity, idioms"):
        suites.load_suite(suite, tests=["own"])
