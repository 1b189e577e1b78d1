"""Stand-ins for what takes hours or needs outside text. The recorders write to a copy of the records."""

import json
import shutil

import pandas as pd
import pytest

from experiments.shared import kept, translations
from paradox import systems
from paradox.sources import parallel
from paradox.study import results
from paradox.training.corpus import Corpus
from paradox.training.subwords import write_split
from paradox.training.toy import toy_corpus

EARLY = kept.WEIGHTS / "medium-seed1-step500"
PAIRS = [("I have a dog.", "Ik heb een hond."), ("The child reads a book.", "Het kind leest een boek.")]


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "RECORDED", shutil.copytree(results.RECORDED, tmp_path / "recorded"))
    monkeypatch.setattr("experiments.benchmarks.results.FOLDER", tmp_path / "measured")


@pytest.fixture
def no_records():
    """Empties the copy, so that whatever a test reads there is new."""
    for path in results.RECORDED.iterdir():
        path.unlink()


@pytest.fixture
def add_run(tmp_path, monkeypatch):
    """Gives `runs/`, with the toy's text as its corpus, a finished run. Its weights are desk-medium's."""
    medium, out, toy = systems.MODELS / "desk-medium", tmp_path / "runs", toy_corpus(1, train=200, valid=3)
    monkeypatch.setattr(systems, "MODELS", shutil.copytree(systems.MODELS, tmp_path / "models"))
    monkeypatch.setattr(kept, "WEIGHTS", tmp_path / "weights")
    monkeypatch.setattr(parallel, "test_set", lambda _: PAIRS)
    monkeypatch.setattr(translations, "SUITE", "generated")
    monkeypatch.setattr(translations, "CHECKPOINT_ITEMS_A_CELL", 1)
    monkeypatch.setattr(translations, "FINAL_ITEMS_A_CELL", dict.fromkeys(translations.FINAL_ITEMS_A_CELL, 1))
    monkeypatch.setattr("paradox.suites.grammar.TEMPLATES", range(1, 3))
    plain = [f"{name} came out of the door with a blue heart." for name in ("He", "She", "It", "Tom", "Mary")]
    more = pd.DataFrame({"english": [*plain, "We know it by heart."], "dutch": "Zo is het."})
    train = pd.concat([more, toy.train], ignore_index=True).assign(origin="tatoeba")
    for name in ("data", "data-large"):
        (out / name).mkdir(parents=True)
        write_split(Corpus(train, toy.valid, toy.steps), (medium / "subwords.model").read_bytes(), out / name)

    def add(name, seed=1):
        run = out / name
        shutil.copytree(medium, run / "model", ignore=shutil.ignore_patterns("README.md"))
        shutil.copytree(EARLY, run / "steps/1000")
        for path in (run / "model/training.json", run / "steps/1000/training.json"):
            path.write_text(json.dumps(json.loads(path.read_text()) | {"seed": seed}))
        shutil.copy(run / "model/training.json", run)
        (run / "curve.tsv").write_text("step\tseconds\tloss\n1000\t1\t4.5\n")
        (run / "checkpoints").mkdir()
        (run / "checkpoints/step-1000.pt").touch()
        return run

    return add


@pytest.fixture
def tiny_bert(tmp_path):
    """A real encoder with random weights, which spells each word out."""
    transformers = pytest.importorskip("transformers")
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{each}" for each in letters)]
    transformers.BertTokenizer({piece: n for n, piece in enumerate(pieces)}).save_pretrained(
        tmp_path / "bert"
    )
    shape = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    transformers.set_seed(1)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **shape)).save_pretrained(
        tmp_path / "bert"
    )
    return str(tmp_path / "bert")
