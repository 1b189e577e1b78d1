import pandas as pd
import pytest

from paradox.findings import windows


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
