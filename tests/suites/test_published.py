"""The public suites, on a few dialogues of our own in the place of the downloads."""

import pytest

import paradox
from paradox.io import datasets

PEOPLE = {"baker": "panadero", "judge": "juez", "pilot": "piloto"}
MOODS = {"calm": "tranquilo", "late": "atrasado", "glad": "contento"}


@pytest.fixture(autouse=True)
def downloads(monkeypatch):
    """The system words its opening otherwise before one of the three moods."""
    english, spanish = [], []
    for person, persona in PEOPLE.items():
        for mood, humor in MOODS.items():
            laughed = "soltó una risa" if mood == "glad" else "se rió también"
            english.append(f"I smiled. The {person} laughed back. I was {mood} then.")
            spanish.append(f"Yo sonreí. El {persona} {laughed}. Yo estaba {humor} entonces.")
    files = {"wmt24-es-sources": english, "wmt24-es-output-GPT-4": spanish}
    monkeypatch.setattr(datasets, "text_lines", files.__getitem__)


def test_a_published_system_is_judged_on_each_two_endings_of_an_opening():
    [rate] = paradox.evaluate("published:GPT-4", "wmt24").summary.itertuples()
    assert (rate.condition, rate.n, rate.value) == ("opening", 9, pytest.approx(1 / 3))


def test_a_size_draws_whole_openings_and_keeps_their_rows():
    whole, part = (paradox.load_suite("wmt24", size=size) for size in (None, 2))
    assert (whole.size, part.size) == ("all", 2)
    assert list(part.items.groupby("word").size()) == [3, 3]
    assert len(part.items.merge(whole.items)) == 6
