"""The recorders of the TPDN and TRE experiments, each at a tiny size."""

from random import Random

import pytest
from nltk import Tree

from paradox.representations import digits
from paradox.representations.roles import SCHEMES
from paradox.study import results

pytest.importorskip("sklearn")
pytestmark = pytest.mark.usefixtures("no_records")


def test_digits(tmp_path, monkeypatch):
    from experiments import digits as recorder

    few = tuple(part[:40] for part in digits.splits())
    monkeypatch.setattr(digits, "splits", lambda: few)
    monkeypatch.setattr(digits, "WEIGHTS", tmp_path / "shipped.npz")
    monkeypatch.setattr(recorder, "runs_of", lambda *_: [("reverse", 1)])
    monkeypatch.setattr(recorder.networks.train, "__defaults__", (1,))  # epochs
    recorder.train_all(tmp_path / "networks")
    recorder.record(tmp_path / "networks")
    assert len(results.recorded("tpdn-digits")) == 9 * (len(SCHEMES) + 1)
    assert digits.Network("reverse").encode([(1, 2)]).shape == (1, 60)


def test_concepts(tmp_path, monkeypatch):
    from experiments import concepts

    for name, value in {"RUNS": 1, "ROUNDS": 1, "UPDATES": 2, "EPISODES": 120, "VALIDATION": 30}.items():
        monkeypatch.setattr(concepts, name, value)
    concepts.record(tmp_path)
    table = results.recorded("tre-concepts")
    assert list(table["round"]) == [0, 1] and table["tre"].between(0, 2).all()
    assert (tmp_path / "concepts.png").is_file()


def test_game(monkeypatch):
    from experiments import game

    monkeypatch.setattr(game, "RUNS", 1)
    monkeypatch.setattr(game, "UPDATES", 2)
    game.record()
    (run,) = results.recorded("tre-game").itertuples()
    assert [len(message) for message in run.messages.split()] == [game.LENGTH] * len(game.OBJECTS)


def test_compounds(tiny_bert, monkeypatch):
    from experiments import compounds
    from experiments.networks import sentence_encoders

    for module in (compounds, sentence_encoders):
        monkeypatch.setattr(module, "PRETRAINED", {"tiny": tiny_bert})
    monkeypatch.setattr(
        compounds, "fetch_file", lambda _: b"head\ncat-n nap-n 0 0 0 0 1.5\ncat-n food-n 0 0 0 0 5\n"
    )
    compounds.record()
    assert results.recorded("tre-compounds")[["word", "rating"]].values.tolist() == [
        ["cat nap", 1.5],
        ["cat food", 5],
    ]


def test_sentences(tmp_path, tiny_bert, monkeypatch):
    from experiments import sentences
    from experiments.networks import sentence_data, sentence_encoders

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
    for name, value in {
        "PRETRAINED": {"MiniLM": tiny_bert},
        "WIDTH": 4,
        "EPOCHS": 1,
        "VALIDATION": 4,
    }.items():
        monkeypatch.setattr(sentence_encoders, name, value)
    for name, value in {"ENCODERS": sentences.ENCODERS[:3], "FILLER_DIM": 4, "ANALOGIES": 2}.items():
        monkeypatch.setattr(sentences, name, value)
    sentences.record(tmp_path)
    errors = results.recorded("tpdn-sentences").query("measure == 'error'")
    assert len(errors.dropna()) == 3 * len(sentences.SCHEMES)
