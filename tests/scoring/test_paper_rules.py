"""The paper's rules."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import edit_distance

from paradox.scoring import paper, rules
from paradox.suites.suite import Item, item_table

FIRST = "De boer ziet de koning , en"


def verdict(condition, translations, language, word="", reference=""):
    test = next(name for name, each in rules.TESTS.items() if condition in each.conditions)
    sources = ["a", "b", "c"][: len(translations)]
    items = item_table([Item(test, condition, "synthetic", "1", word, 1, *sources, reference=reference)])
    found = rules.judge(items, dict(zip(sources, translations, strict=True)), language, "paper")["verdict"][0]
    return None if pd.isna(found) else bool(found)


@pytest.mark.parametrize(
    ("variant", "consistent"),
    [
        ("De arts die eet ziet de koning .", True),
        ("Het kind dat eet ziet de koning .", True),
        ("De boer die eet ziet het meisje .", True),
        ("De oude boer die eet ziet de koning .", True),
        ("De boer die eet ziet de koning .", False),  # the paper fails identical translations
        ("De jonge arts die eet ziet de koning .", False),
        ("De arts die eet bekijkt de koning .", False),
        ("het kind die eet ziet de koning .", False),
        ("", False),
    ],
)
def test_noun_replacement(dutch, variant, consistent):
    assert verdict("np", ["De boer die eet ziet de koning .", variant], dutch) is consistent


@given(*[st.lists(st.sampled_from(["man", "ziet", "hond"]), max_size=4)] * 2)
def test_the_distance_is_nltks(dutch, first, second):
    expected = edit_distance(first, second) == 1
    assert paper.one_word_differs(" ".join(first), " ".join(second), dutch) == expected


@pytest.mark.parametrize(
    ("translation", "conjunct"),
    [
        (f"{FIRST} wij eten en drinken .", "wij eten en drinken ."),
        ("De boer ziet de koning en wij eten .", "wij eten ."),
        ("De boer ziet hem en wij eten .", ""),
        ("De boer en de arts zien hem , en wij eten .", "wij eten ."),
        ("De boer ziet de koning , maar wij eten .", None),
        ("De boer ziet de koning en", None),
    ],
)
def test_second_conjunct(dutch, translation, conjunct):
    assert paper.second_conjunct(translation, dutch) == conjunct


@pytest.mark.parametrize(
    ("variant", "third", "expected"),
    [
        ("Een man ziet de vorst en de hond eet .", f"{FIRST} iets anders .", True),
        (f"{FIRST} het hond eet .", f"{FIRST} de hond eet .", False),  # no article is normalised here
        (f"{FIRST} de hond eet .", "Geen voegwoord .", None),
    ],
)
def test_a_triple_counts_only_if_all_three_split(dutch, variant, third, expected):
    assert verdict("s1_prime", [f"{FIRST} de hond eet .", variant, third], dutch) is expected


@pytest.mark.parametrize(
    ("translation", "span"),
    [
        ("De veearts ziet de Dierenartsen .", "Dierenartsen"),
        ("De veterinaire chirurg eet .", "veterinaire_chirurg"),
        ("De dokter eet .", "De dokter eet ."),
    ],
)
def test_synonym_span(dutch, translation, span):
    assert paper.synonym_span(translation, dutch.synonyms["veterinary surgeon"]) == span


def test_a_synonym_can_hold_while_its_sentence_moves(dutch):
    pair = ["De koning eet een donut .", "De vorst eet een donut ."]
    assert verdict("sentence", pair, dutch, "doughnut") is False
    assert verdict("synonym", pair, dutch, "doughnut") is True


@pytest.mark.parametrize(
    ("translation", "reference", "literal"),
    [
        ("Af en toe .", "", False),
        ("Tijd genoeg .", "Af en toe.", True),
        ("Altijd .", "", True),  # the paper matches inside words
        ("Eens in de tijd .", "Van tijd tot tijd.", None),
    ],
)
def test_literal(dutch, translation, reference, literal):
    assert verdict("literal", [translation], dutch, "once in a while", reference) is literal


def test_a_reference_with_a_ligature_is_literal_too(dutch):
    assert verdict("literal", ["Af en toe ."], dutch, "once in a while", "Van t\u0133d tot t\u0133d.") is None
