"""Each benchmark runs at a tiny size, and its result reaches the page. No test looks at a time."""

import ast
import dataclasses
import importlib
import os
import re
import string
from queue import Queue

import pandas as pd
import pytest

import paradox
from benchmarks import damage, measuring, timing
from paradox import cli
from paradox.io.files import read_lines
from paradox.representations import digits
from paradox.site import PROJECT
from paradox.systems.checkpoint import fairseq_available
from paradox.training.desk import write_data
from paradox.training.recipes import TOY
from paradox.training.toy import toy_corpus

needs_fairseq = pytest.mark.skipif(not fairseq_available(), reason="fairseq is not installed")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.setattr(measuring, "FOLDER", tmp_path / "measured")


@pytest.fixture
def shrunk(monkeypatch):
    """Imports a benchmark, with other constants."""
    monkeypatch.setattr(os, "environ", os.environ.copy())

    def shrink(name, **constants):
        module = importlib.import_module(f"benchmarks.{name}")
        for constant, value in constants.items():
            monkeypatch.setattr(module, constant, value)
        return module

    return shrink


@pytest.fixture
def out(tmp_path):
    write_data(toy_corpus(1, train=700, valid=10), TOY.subwords, tmp_path / "data")
    return tmp_path


def table_in(path):
    header, _, *rows = (line.split("|")[1:-1] for line in read_lines(path) if line.startswith("|"))
    return pd.DataFrame(rows, columns=[each.strip().lower() for each in header]).map(str.strip)


def result(name):
    """Gives what the benchmark has just measured, which has the columns that the book shows."""
    table = table_in(measuring.FOLDER / f"{name}.txt")
    assert list(table) == list(table_in(PROJECT / f"book/reference/measured/{name}.txt"))
    return table


def test_a_result_has_three_significant_digits_and_whole_counts():
    measuring.save(
        "any", pd.DataFrame({"lines": [789605, 3], "speed": [1506.9, 0.012408], "GB": [None, 2.0]})
    )
    assert table_in(measuring.FOLDER / "any.txt").values.tolist() == [
        ["789,605", "1,510", ""],
        ["3", "0.0124", "2"],
    ]


def test_each_result_is_on_a_page():
    pages = "".join(path.read_text() for path in PROJECT.glob("book/reference/*.md"))
    kept = {path.name for path in PROJECT.glob("book/reference/measured/*")}
    assert set(re.findall(r"{include} measured/(.*)", pages)) == kept


@pytest.mark.parametrize("path", sorted(PROJECT.glob("benchmarks/*.py")), ids=lambda path: path.stem)
def test_a_benchmark_defines_everything_before_it_starts(path):
    assert not any(isinstance(node, ast.If) for node in ast.parse(path.read_text()).body[:-1])


def test_scoring(shrunk):
    shrunk("scoring", SUITE="generated", ITEMS_PER_CELL=[1]).main()
    assert list(result("scoring")["rules"]) == ["paper", "audited"]


def test_workers(shrunk):
    shrunk("workers", WORKERS=[2], SENTENCES_PER_WORKER=2, DELAY=0.01).main()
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
def test_translation(shrunk, tmp_path, monkeypatch):
    monkeypatch.setattr("paradox.io.datasets.test_set", lambda _: [("I have a dog.", "Ik heb een hond.")])
    tiny = str(untrained_t5(tmp_path / "t5"))
    shrunk("translation", ITEMS_PER_CELL={"generated": 1}, T5=tiny, T5_SENTENCES=3).main(tmp_path)
    assert list(result("hugging_face")["sentences"]) == ["3"]
    assert float(result("translation").set_index("engine").at["`paradox`", "same output"]) > 0.95


@pytest.mark.slow
@needs_fairseq
def test_training(shrunk, out):
    peer = shrunk("training").PEER.replace("192", "16").replace("512", "16").replace("3e-3", "1e-9")
    shrunk("training", PEER=peer, RECIPE=dataclasses.replace(TOY, max_updates=30)).main(out)
    assert list(result("training")["trainer"])[:2] == ["fairseq-train", "paradox, float32"]


@pytest.mark.slow
@needs_fairseq
def test_classroom(shrunk, out):
    benchmark = shrunk("training")
    command = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in benchmark.FOR_A_CLASS.items())
    assert command in (PROJECT / "book/reference/training.md").read_text()
    shrunk("training", FOR_A_CLASS=benchmark.FOR_A_CLASS | {"max_updates": 2, "width": 16}).for_a_class(out)
    assert float(result("classroom")["bleu"].iloc[-1]) < 1


def test_the_solvers_fit_as_well_as_gradient_descent(shrunk, monkeypatch):
    pytest.importorskip("sklearn")
    few = tuple(part[:300] for part in digits.splits())
    monkeypatch.setattr(digits, "splits", lambda: few)
    benchmark = shrunk("representations", SCHEMES=["ltr"])
    table = shrunk("representations", DISTANCES={"l2": benchmark.DISTANCES["l2"]}).speeds()
    assert list(table["fit"]) == ["TPDN, `ltr`", "TRE, `l2`"]
    assert (table["our error"] <= 1.01 * table["their error"]).all()


def test_damage(shrunk, capsys):
    few = {"cut": damage.DAMAGES["cut"], damage.DROPPED: damage.DAMAGES[damage.DROPPED]}
    shrunk("damage", ROUNDS=2, DESK_MODELS=[], T5_RUNS=[("t5-base", "de")], DAMAGES=few)
    lines = [("news", "It rains.", "Het regent."), ("news", "It snows.", "")]
    shrunk("damage", real_outputs=lambda: [("mine", "nl", lines)])
    english = "Mr Smith did not pay $25 million for 14 houses."
    right = [(english, "De heer Smith betaalde niet 25 miljoen dollar voor 14 huizen.")]
    shrunk("carried", corpora=lambda: [("mine", "nl", right)])
    damage.main()
    assert set(result("carried")["passed"]) == {"1"}
    assert len(result("faults")) > 10 and set(result("faults")["passed"]) == {"0"}
    assert list(result("damage")["warned of"]) == ["0", "1", "2", "3"]
    assert result("alarms").at[0, "warned of"] == "1" and "is empty" in capsys.readouterr().out


def test_the_timings_cover_each_command_and_function_and_a_job_gives_its_seconds():
    names = {kind: set() for kind in ("command", "function", "chapter")}
    for kind, _, steps in timing.jobs("small", 1):
        names[kind] |= {name.split()[0] for name in steps}
    assert names["command"] == {name for group in cli.COMMANDS.values() for name in group}
    assert names["function"] >= {name for name in paradox.__all__ if name.islower()}
    assert len(names["chapter"]) == len(list(PROJECT.glob("notebooks/*.ipynb")))
    (cores := Queue()).put(min(os.sched_getaffinity(0)))
    [(kind, name, _, seconds)] = timing.timed(("function", "small", {"nap": "time.sleep(0.2)"}), 1, cores)
    assert (kind, name) == ("function", "`nap`") and seconds >= 0.2
