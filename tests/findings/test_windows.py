import dataclasses

import pandas as pd
import pytest

from paradox import systems
from paradox.findings import rotary, windows
from paradox.systems.model import read_card
from paradox.training.recipes import DESK, STEADY_SETTINGS, Recipe


def scores(changes):
    """Each candidate is like the others, but steadier the narrower it is, and but for the `changes`."""
    rows = []
    for name, settings in windows.CANDIDATES.items():
        values = {("quality", "bleu"): 30, ("steady", "name"): 1 / settings.get("window", 32)}
        values |= {("carried", "name"): 1, ("carried", "neighbour"): 1} | changes.get(name, {})
        rows += [(name, *rate, value) for rate, value in values.items()]
    return windows.on_validation(pd.DataFrame(rows, columns=["candidate", "test", "condition", "value"]))


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, ("linear", "window 2")),
        ({"window 2": {("quality", "bleu"): 29.4}}, ("linear", "window 4")),
        ({"window 2": {("carried", "neighbour"): 0.98}}, ("linear", "window 4")),
        ({"rotary": {("quality", "bleu"): 31}}, ("linear", "window 16")),
        ({"rotary, patience": {("quality", "bleu"): 31}}, ("patience", "window 2")),
    ],
)
def test_the_steadiest_window_that_loses_little_is_chosen(changes, expected):
    assert windows.chosen(scores(changes)) == expected


@pytest.mark.parametrize(
    ("singular", "plural", "expected"),
    [
        ("De arts kon niet slapen.", "De artsen konden niet slapen.", True),
        ("De arts kon niet slapen.", "De artsen kon niet slapen.", False),
        ("De arts konden niet slapen.", "De artsen konden niet slapen.", False),
        ("De arts sliep niet.", "De artsen konden niet slapen.", None),
    ],
)
def test_a_verb_agrees_only_if_it_has_each_subjects_number(singular, plural, expected):
    assert rotary.agrees(singular, plural) is expected


def test_steady_means_the_settings_of_the_shipped_model():
    card = read_card(systems.MODELS / "desk-steady")
    assert Recipe.of(card) == dataclasses.replace(DESK, **STEADY_SETTINGS, max_updates=card["max_updates"])
    assert rotary.SETTINGS[rotary.SECOND_TRY] == STEADY_SETTINGS | {"max_updates": card["updates"]}
