"""The manual's recipe for a gate, against systems made worse in many ways. Some are perfectly steady."""

import itertools
import re
from random import Random

import pytest

import paradox
from paradox import evaluation
from paradox.results import gate
from paradox.systems.system import System
from paradox.training.recipes import TRAIN_SIZES

FIVE_WORDS = {"The": "De", "the": "de", "and": "en", "that": "die", "of": "van"}
DUTCH = [
    "huis",
    "ziet",
    "groen",
    "water",
    "loopt",
    "tafel",
    "morgen",
    "onder",
    "vogel",
    "zingt",
    "oude",
    "stad",
]


def word_by_word(change):
    """It reads only the English, a word at a time, so no test of systematicity can fault it."""
    return lambda english, dutch: re.sub(
        r"\w+", lambda word: FIVE_WORDS.get(word[0]) or change(word[0]), english
    )


def on_words(change):
    return lambda english, dutch: " ".join(change(dutch.rstrip(".").split(), Random(english))) + "."


DEGRADED = {
    "five words": word_by_word(lambda word: word),
    "English spelt backwards": word_by_word(lambda word: word[::-1]),
    "a random word for each": word_by_word(lambda word: "".join(Random(word).sample(DUTCH, 2))),
    "the English": lambda english, dutch: english,
    "silent": lambda english, dutch: "",
    "canned": lambda english, dutch: "Dat weet ik echt niet, en het spijt me.",
    "Dutch spelt backwards": lambda english, dutch: re.sub(r"\w{3,}", lambda word: word[0][::-1], dutch),
    "no vowels": lambda english, dutch: re.sub(r"\w{3,}", lambda word: re.sub("[aeiou]", "", word[0]), dutch),
    "capitals": lambda english, dutch: dutch.upper(),
    "niet deleted": lambda english, dutch: dutch.replace(" niet", ""),
    "niet added": on_words(lambda words, _: [*words, "niet"]),
    "random words": on_words(lambda words, random: random.choices(DUTCH, k=len(words))),
    "shuffled": on_words(lambda words, random: random.sample(words, len(words))),
    "sorted": on_words(lambda words, _: sorted(words)),
    "the last word lost": on_words(lambda words, _: words[:-1]),
    "the first half": on_words(lambda words, _: words[: (len(words) + 1) // 2]),
    "one word in ten lost": on_words(lambda words, random: [each for each in words if random.random() > 0.1]),
    "said twice": lambda english, dutch: f"{dutch} {dutch}",
    "long words unknown": lambda english, dutch: re.sub(r"\w{8,}", "<unk>", dutch),
    "the second clause lost": lambda english, dutch: re.sub(r",? en .*", ".", dutch),
}
# Where there is no FLORES, these stand in for it.
PEOPLE = {
    "doctor": "dokter",
    "teacher": "leraar",
    "driver": "chauffeur",
    "president": "president",
    "farmer": "boer",
}
ENDINGS = {
    "does not work today": "werkt vandaag niet",
    "is not at home": "is niet thuis",
    "reads a newspaper": "leest een krant",
    "drinks coffee and eats bread": "drinkt koffie en eet brood",
    "has two children": "heeft twee kinderen",
    "knows the answer": "weet het antwoord",
}
SAMPLE = [
    (f"The {a} {c}.", f"De {b} {d}.") for (a, b), (c, d) in itertools.product(PEOPLE.items(), ENDINGS.items())
]


@pytest.fixture(params=["stand-in", pytest.param("FLORES", marks=pytest.mark.slow)])
def recipe(request, monkeypatch, tmp_path):
    """Runs the recipe on two systems, and gives what the gate found."""
    size = 10
    if request.param == "stand-in":
        size = 2
        monkeypatch.setattr(evaluation, "flores_sample", lambda language: SAMPLE)

    def run(old, new, quality=True):
        for name, system in (("old", old), ("new", new)):
            result = paradox.evaluate(system, size=size, tests=["systematicity"], noise=0, quality=quality)
            result.write_tables(tmp_path / name)
        return gate.compare_folders(tmp_path / "old", tmp_path / "new", tmp_path / "gate")

    return run


def degraded(name):
    desk = paradox.load_system("desk-large")

    def translate(lines):
        return list(map(DEGRADED[name], lines, evaluation.translate(desk, lines)))

    return System(name, translate, {})


@pytest.mark.parametrize("name", DEGRADED)
def test_no_degraded_system_passes(recipe, name):
    found = recipe("desk-large", degraded(name))
    assert found.failures and "better" not in set(found.table["change"])


@pytest.mark.parametrize("name", list(DEGRADED)[:3])
def test_a_perfectly_consistent_one_fails_without_quality_too(recipe, name):
    found = recipe("desk-large", degraded(name), quality=False)
    assert (found.table["value_b"] == 1).all()
    assert any("too little for consistency to vouch" in reason for reason in found.failures)


@pytest.mark.parametrize(("old", "new"), [("large", "large"), *itertools.pairwise(TRAIN_SIZES)])
def test_the_same_system_passes_and_so_does_a_step_in_size(recipe, old, new):
    found = recipe(f"desk-{old}", f"desk-{new}")
    assert found.failures == found.unknowns == []


def test_a_better_model_that_never_says_not_fails(recipe):
    found = recipe("desk-medium", degraded("niet deleted"))
    assert any("carried, negation on quality data is worse" in reason for reason in found.failures)


def test_it_does_not_pass_a_baseline_that_lacks_carried_either(recipe, monkeypatch):
    desk, with_edits = paradox.load_system("desk-large"), evaluation.with_edits
    for new, is_stopped in ((desk, False), (degraded("niet deleted"), True)):
        in_turn = iter([lambda suite, _: suite, with_edits])
        monkeypatch.setattr(evaluation, "with_edits", lambda *given, in_turn=in_turn: next(in_turn)(*given))
        doubts = recipe("desk-full", new).unknowns
        assert any("negation on quality data is only" in each for each in doubts) == is_stopped


def test_a_baseline_without_each_sentences_chrf_is_held_to_its_total():
    from paradox.results.quality import compared

    old = {"test_set": "FLORES", "chrf": 45.0}
    assert not compared((old, {}), (old | {"chrf": 44.95, "by_sentence": "45"}, {}))[0]
    assert compared((old, {}), (old | {"chrf": 44.8, "by_sentence": "45"}, {}))[0]
