"""Each benchmark runs at a tiny size, and its result reaches the page. No test looks at a time."""

import dataclasses
import importlib
import os
import string

import pytest
from nltk import Tree

from experiments.benchmarks import damage, speed_page
from experiments.benchmarks.machine import chromium
from paradox.book import PROJECT
from paradox.book.site import playground
from paradox.representations import digits
from paradox.suites.corpus import reading
from paradox.text.files import read_lines, read_table, write_text
from paradox.training import run
from paradox.training.toy import TOY, toy_corpus

needs_fairseq = pytest.mark.skipif(not run.fairseq_available(), reason="a pip install has no fairseq")


@pytest.fixture
def shrunk(monkeypatch):
    """Imports a benchmark, with other constants."""
    monkeypatch.setattr(os, "environ", os.environ.copy())

    def shrink(name, **constants):
        module = importlib.import_module(f"experiments.benchmarks.{name}")
        for constant, value in constants.items():
            monkeypatch.setattr(module, constant, value)
        return module

    return shrink


@pytest.fixture
def out(tmp_path):
    run.prepare(lambda: toy_corpus(1, train=700, valid=10), TOY, tmp_path / "data")
    return tmp_path


def result(name):
    """Gives what the benchmark has just measured, which differs from the committed result."""
    path = speed_page.RESULTS / f"{name}.tsv"
    assert path.read_text() != (PROJECT / "experiments/benchmarks/results" / path.name).read_text()
    return read_table(path)


def test_the_page_is_what_the_results_give():
    assert (PROJECT / "book/reference/speed.md").read_text() == speed_page.text()


def test_scoring(shrunk):
    shrunk("scoring", SUITE="generated", ITEMS_A_CELL=[1]).main()
    assert list(result("scoring")["rules"]) == ["paper", "audited"]


def test_fragments(shrunk):
    shrunk("suites", TREES=(20, 40)).growth(list(map(reading.read_tree, read_lines(reading.EXAMPLES))))
    assert list(result("fragments")["trees"]) == ["20", "40"]


def test_the_parser_is_scored_by_its_labelled_brackets(shrunk):
    gold = Tree.fromstring("(S (NP (PRP We)) (VP (V saw) (NP (NP (N men)) (PP (P with) (NP (N hats))))))")
    found = Tree.fromstring("(S (NP (PRP We)) (VP (V saw) (NP (N men)) (PP (P with) (NP (N hats)))))")
    f1 = shrunk("suites").bracket_f1
    assert f1([gold], [gold]) == 1
    assert f1([gold], [found]) == pytest.approx(2 * 6 / (7 + 6))  # it lacks one noun phrase of seven brackets


@pytest.mark.slow
@needs_fairseq
def test_preparation(shrunk, out):
    shrunk("preparation", COPIES=(1, 2)).main(out)
    assert list(result("preparation")["pairs"]) == ["700", "1400"]


def test_pairs(shrunk):
    shrunk("pairs", PAIRS=160).main()
    assert list(result("pairs")["command"]) == ["export", "score"] * 3
    assert list(result("pairs")["count"]) == ["16"] * 2 + ["160"] * 4


def test_workers(shrunk):
    shrunk("workers", WORKERS=[2], SENTENCES_A_WORKER=2, DELAY=0.01).main()
    assert list(result("workers")["replies"]) == ["8"]  # four sentences, and again for the noise floor


def untrained_t5(folder):
    import transformers

    pieces = ["<pad>", "</s>", "<unk>", "▁", *string.ascii_letters]
    tokenizer = transformers.T5Tokenizer([(piece, -1.0) for piece in pieces], extra_ids=1)
    shape = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **shape)
    tokenizer.save_pretrained(folder), transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    return folder


@pytest.mark.slow
@needs_fairseq
def test_translation(shrunk, tmp_path, add_run):
    tiny = str(untrained_t5(tmp_path / "t5"))
    shrunk("translation", ITEMS_A_CELL={"generated": 1}, T5=tiny, T5_SENTENCES=3).main(tmp_path)
    assert list(result("hugging_face")["sentences"]) == ["3"]
    assert float(result("translation").set_index("engine").at["paradox", "same"]) > 0.95


@pytest.mark.slow
@needs_fairseq
def test_training(shrunk, out):
    peer = shrunk("training").PEER.replace("192", "16").replace("512", "16").replace("3e-3", "1e-9")
    shrunk("training", PEER=peer, RECIPE=TOY, UPDATES=30).main(out)
    assert list(result("training")["trainer"]) == ["fairseq-train", "paradox"]


@pytest.mark.slow
@needs_fairseq
def test_bfloat16(shrunk, out):
    shrunk("bfloat16", RECIPE=dataclasses.replace(TOY, max_updates=4)).main(out / "data")
    losses = result("bfloat16")["loss"].astype(float)
    assert list(losses) == pytest.approx([losses.iloc[0]] * 3, rel=0.05)


def test_the_solvers_fit_as_well_as_gradient_descent(shrunk, monkeypatch):
    pytest.importorskip("sklearn")
    few = tuple(part[:300] for part in digits.splits())
    monkeypatch.setattr(digits, "splits", lambda: few)
    benchmark = shrunk("representations", SCHEMES=["ltr"])
    table = shrunk("representations", DISTANCES={"l2": benchmark.DISTANCES["l2"]}).speeds()
    assert (
        list(table["method"]) == ["TPDN", "TRE"] and (table["our_error"] <= 1.01 * table["their_error"]).all()
    )


def test_damage(shrunk, tmp_path):
    few = {"cut": damage.DAMAGES["cut"], damage.DROPPED: damage.DAMAGES[damage.DROPPED]}
    shrunk(
        "damage", ROUNDS=2, DESK_MODELS=[], T5_RUNS=[("t5-base", "de")], DAMAGES=few, PAGE=tmp_path / "page"
    )
    lines = [("news", "It rains.", "Het regent."), ("news", "It snows.", "")]
    shrunk("damage", real_outputs=lambda: [("mine", "nl", lines)])
    damage.main()
    assert list(result("damage")["warned"]) == ["0", "1", "2"]
    assert "is empty" in result("alarms").at[0, "warning"]


def test_the_page_on_scoring_has_the_damage_that_was_measured():
    assert damage.PAGE.read_text() == damage.text()


@pytest.mark.skipif(not chromium(), reason="no Chromium on the PATH")
def test_playground(shrunk, tmp_path):
    write_text(tmp_path / "book/page.html", f'<!doctype html><meta charset="utf-8">{playground.fragment()}')
    playground.write_weights(tmp_path)
    table = shrunk("playground").playground(tmp_path / "book/page.html", 3)
    assert list(table) == list(read_table(speed_page.RESULTS / "playground.tsv"))
    assert (table.at[0, "sentences"], table.at[0, "same"]) == (3, 1)
