"""The findings on TPDNs and TRE, each at a tiny size."""

from random import Random

import pytest
from nltk import Tree

from paradox import findings
from paradox.findings import tpdn, tre
from paradox.representations import digits
from paradox.representations.roles import SCHEMES

pytest.importorskip("sklearn")
pytestmark = pytest.mark.usefixtures("copies")


def test_digits(tmp_path, monkeypatch):
    from paradox.findings.networks import digits as networks

    few = tuple(part[:40] for part in digits.splits())
    monkeypatch.setattr(digits, "splits", lambda: few)
    monkeypatch.setattr(digits, "WEIGHTS", tmp_path / "shipped.npz")
    monkeypatch.setattr(tpdn, "trained", tpdn.trained.__wrapped__)
    monkeypatch.setattr(networks.train, "__defaults__", (1,))  # epochs
    table = tpdn.substitution(
        [("reverse", "bi", "tree"), ("reverse", "tree", "bi"), ("reverse", "uni", "uni")]
    )
    assert len(table) == (1 + 1 + 3) * (len(SCHEMES) + 1) and set(table) == set(findings.read("tpdn-digits"))
    tpdn.ship()
    assert digits.Network("reverse").encode([(1, 2)]).shape == (1, 60)


def test_concepts(tmp_path, monkeypatch):
    from paradox.findings.networks import concepts

    for name, value in {"ROUNDS": 1, "UPDATES": 2, "EPISODES": 120, "VALIDATION": 30}.items():
        monkeypatch.setattr(concepts, name, value)
    table = tre.concepts([1])
    assert list(table["round"]) == [0, 1] and table["tre"].between(0, 2).all()
    concepts.picture(tmp_path / "concepts.png")
    assert (tmp_path / "concepts.png").read_bytes().startswith(b"\x89PNG")


def test_game(monkeypatch):
    from paradox.findings.networks import game

    monkeypatch.setattr(game, "UPDATES", 2)
    (run,) = tre.game([1]).itertuples()
    assert [len(message) for message in run.messages.split()] == [game.LENGTH] * len(game.OBJECTS)


def test_compounds(tiny_bert, monkeypatch):
    monkeypatch.setitem(tre.PRETRAINED, "tiny", tiny_bert)
    monkeypatch.setattr(
        tre, "fetch_file", lambda _: b"head\ncat-n nap-n 0 0 0 0 1.5\ncat-n food-n 0 0 0 0 5\n"
    )
    assert tre.compounds(["tiny"])[["word", "rating"]].values.tolist() == [["cat nap", 1.5], ["cat food", 5]]


def test_sentences(tiny_bert, monkeypatch):
    from paradox.findings.networks import sentence_data, sentences

    random, words = Random(1), ["the", "cat", "dog", "sees", "likes", "a", "bird", "runs"]

    def tree():
        return random.choice(words), (random.choice(words), random.choice(words))

    def task(sides, labels):
        examples = [(tuple(tree() for _ in range(sides)), label) for label in labels * 12]
        return sentence_data.Task(examples[:-6], examples[-6:])

    tasks = {
        "SNLI": task(2, ["entailment", "neutral"]),
        "SST": task(1, [True, False]),
        "STS-B": task(2, [1.0, 4.0]),
    }
    sentiment = [Tree.fromstring(f"(3 (2 the) (1 (2 {word}) (4 runs)))") for word in words]
    monkeypatch.setattr(sentence_data, "tasks", lambda: tasks)
    monkeypatch.setattr(sentence_data, "sentiment_trees", lambda _: sentiment)
    monkeypatch.setitem(tre.PRETRAINED, "MiniLM", tiny_bert)
    for name, value in {"WIDTH": 4, "EPOCHS": 1, "VALIDATION": 4, "FILLER_DIM": 4, "ANALOGIES": 2}.items():
        monkeypatch.setattr(sentences, name, value)
    errors = tpdn.sentence_encoders(tpdn.ENCODERS[:3]).query("measure == 'error'")
    assert len(errors.dropna()) == 3 * len(sentences.SCHEMES)
