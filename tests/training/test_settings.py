"""The settings of a training, through `paradox.train` and the command."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import paradox as package
from paradox import InputError, ToolError
from paradox.io.files import read_lines, read_table
from paradox.site import PROJECT
from paradox.systems import checkpoint
from paradox.systems import runs as run_tables
from paradox.training.folder import RunFolder
from paradox.training.recipes import DESK, PAPER
from paradox.training.settings import SETTINGS, changed, label

needs_fairseq = pytest.mark.skipif(not checkpoint.fairseq_available(), reason="fairseq is not installed")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"dropuot": 0.1}, "Did you mean 'dropout'"),
        ({"dropout": 1}, "dropout must be"),
        ({"dropout": "0.1"}, "dropout must be"),
        ({"learning_rate": float("nan")}, "learning_rate must be"),
        ({"window": -1}, "window must be"),
        ({"window": True}, "window must be"),
        ({"encoder_layers": 0}, "encoder_layers must be"),
        ({"subwords": 10}, "subwords must be"),
        ({"positions": ["rotary"]}, "positions must be absolute or rotary"),
        ({"width": 30}, "multiple of 4"),
        ({"width": 36, "positions": "rotary"}, "multiple of 8"),
        ({"architecture": "lstm", "positions": "rotary"}, "no self-attention"),
        ({"architecture": "lstm", "encoder_layers": 1, "decoder_layers": 2}, "as many encoder_layers"),
        ({"architecture": "lstm", "steady": True}, "no self-attention"),
        ({"positions": "absolute", "steady": True}, "--steady sets positions to rotary"),
        ({"recipe": "paper", "schedule": "linear"}, "Give max_updates"),
        ({"fairseq_options": "--lr '1"}, "cannot be split"),
        ({"seeds": [1, "2"]}, "seeds must be"),
        ({"train_size": "huge"}, "train_size must be"),
        ({"files": "text.en"}, "two paths"),
        ({"device": "gpu"}, "device must be"),
        *(
            pytest.param({"fairseq_options": options}, message, marks=needs_fairseq)
            for options, message in [
                ("--no-such-option", "unrecognized arguments: --no-such-option"),
                ("--activation-fn none", "invalid choice"),
                ("--encoder-attention-heads 5", "cannot build the model"),
                ("--max-update 5", "the setting max_updates"),
                ("--seed 4", "cannot set --seed"),
                ("--seed=1", "cannot set --seed"),
                ("--fp16", "float16 overflows"),
            ]
        ),
    ],
)
def test_what_cannot_be_trained_is_refused_before_any_data_is_prepared(tmp_path, given, message):
    with pytest.raises(InputError, match=message):
        package.train(tmp_path / "out", **given)
    assert not (tmp_path / "out").exists()


def test_the_command_takes_each_setting_and_refuses_alike(paradox, tmp_path):
    help_text = paradox("train", "--help")[1]
    manual = (PROJECT / "book/reference/training.md").read_text()
    assert all(
        f"--{name.replace('_', '-')} " in help_text and f"`--{name.replace('_', '-')}`" in manual
        for name in SETTINGS
    )
    status, _, error = paradox("train", "--dropout", 1.5, "--out", tmp_path / "out")
    assert (status, "dropout must be a number from 0 and below 1" in error) == (2, True)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ""),
        ({"dropout": 0, "positions": "absolute", "window": None}, ""),
        ({"max_updates": 50}, ""),
        ({"window": 4, "positions": "rotary"}, "+positions=rotary+window=4"),
        ({"schedule": "linear", "max_updates": 50}, "+max_updates=50+schedule=linear"),
        ({"fairseq_options": " --label-smoothing  0"}, "+label-smoothing=0"),
    ],
)
def test_a_groups_name_shows_what_was_changed(settings, expected):
    assert label(DESK, settings) == expected


@given(
    st.lists(
        st.text("aA/.* :-", min_size=1).map(lambda text: f"'{text}'"), min_size=2, max_size=2, unique=True
    )
)
def test_other_fairseq_options_get_another_name_that_is_safe_for_a_folder(options):
    first, second = (label(DESK, {"fairseq_options": f"--log-file {each}"}) for each in options)
    assert first.casefold() != second.casefold()
    assert not set("/:* ") & set(first)


@pytest.mark.parametrize("recipe", [DESK, PAPER])
def test_without_settings_a_recipe_is_itself(recipe):
    assert changed(recipe, dict.fromkeys(SETTINGS)) == recipe


@needs_fairseq
@pytest.mark.parametrize("recipe", [DESK, PAPER])
def test_each_setting_reaches_fairseq(recipe):
    from paradox.training.worker import _parse

    settings = {"positions": "rotary", "window": 3, "encoder_layers": 5, "decoder_layers": 4, "width": 96}
    settings |= {"dropout": 0.2, "learning_rate": 0.002, "max_updates": 40, "schedule": "linear"}
    parsed = _parse(changed(recipe, settings | {"fairseq_options": "--label-smoothing 0"}))
    expected = {
        "rotary_positions": True, "attention_window": 3, "encoder_layers": 5, "decoder_layers": 4,
        "decoder_embed_dim": 96, "encoder_ffn_embed_dim": 256 if recipe is DESK else 384, "dropout": 0.2,
        "lr": [0.002], "lr_scheduler": "polynomial_decay", "total_num_update": "40", "warmup_updates": 10,
        "label_smoothing": 0,
    }  # fmt: skip
    assert {name: getattr(parsed, name) for name in expected} == expected


def test_without_fairseq_the_message_has_the_two_commands(monkeypatch, tmp_path):
    monkeypatch.setattr(checkpoint, "fairseq_available", lambda: False)
    commands = r"pip install 'paradox-mt\[book,train\] @ \S+://\S+'\n +pip install --no-deps fairseq==0.12.2"
    with pytest.raises(ToolError, match=commands):
        package.train(tmp_path)


@needs_fairseq
def test_runs_with_other_settings_share_a_folder(tmp_path, paradox):
    out = tmp_path / "my runs"
    package.train(out, recipe="toy", max_updates=30)
    package.train(out, recipe="toy", max_updates=2)
    package.train(out, recipe="toy", architecture="lstm", subwords=100, schedule="linear", max_updates=12)
    options = ["--recipe", "toy", "--train-size", "small", "--fairseq-options", "--max-epoch=1"]
    assert paradox("train", *options, "--out", out)[:2] == (0, f"{out / 'runs.tsv'}\n")
    runs = package.train(out, recipe="toy", max_updates=30).set_index("group")
    lstm = "full+architecture=lstm+subwords=100+max_updates=12+schedule=linear"
    assert list(runs.index) == ["small+max-epoch=1", "full", lstm, "full+max_updates=2"]
    assert list(runs["step"].iloc[1:]) == [30, 12, 2] and runs["step"].iloc[0] < 25
    assert runs.at[lstm, "system"] == f"fairseq:{out}/{lstm}-seed1/model"
    assert len(read_lines(out / f"{lstm}-seed1/model/dict.en.txt")) < 100
    assert '"train_lr": "0"' in (out / f"{lstm}-seed1/fairseq.log").read_text()

    shutil.move(out, moved := tmp_path / "moved")
    for system in run_tables.choose([], moved / "runs.tsv", "nl"):
        assert len(system.translate(["The dog sees the cat."])) == 1
    with pytest.raises(InputError, match="another corpus"):
        package.train(moved, subwords=200)


@needs_fairseq
def test_a_training_that_an_earlier_release_began_goes_on(tmp_path):
    """The stored run has fairseq's checkpoint after 2 updates, with Muon's state, and a card in format 1."""
    stored = Path(__file__).parents[1] / "stored/begun-training-1"
    shutil.copytree(stored, out := tmp_path / "out")
    runs = package.train(out, files=[stored / "text.en", stored / "text.nl"], max_updates=4)
    assert read_table(out / "runs.tsv").to_numpy().tolist() == [["ct2:full-seed1/model", "full", "1", "4"]]
    before, after = RunFolder(out / "full-seed1").curve()["loss"]
    assert after < before
    assert json.loads((out / "full-seed1/model/training.json").read_text())["width"] == 8
    assert len(package.load_system(runs["system"][0]).translate(["The dog sees the cat."])) == 1
