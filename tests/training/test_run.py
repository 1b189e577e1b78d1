"""Real fairseq, on the toy language."""

import contextlib
import dataclasses
import json
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from paradox import InputError, systems
from paradox.io.files import read_lines
from paradox.systems import runs
from paradox.systems.checkpoint import fairseq_available
from paradox.training import grid, run
from paradox.training.folder import RunFolder
from paradox.training.recipes import DESK, TOY, Recipe
from paradox.training.toy import toy_corpus

pytestmark = pytest.mark.skipif(not fairseq_available(), reason="fairseq is not installed")
TRAIN = "import paradox, sys; paradox.train(sys.argv[1], recipe='toy')"


def catch_writing(folder, process):
    """Puts a pipe where the next checkpoint will be written. That holds the writer once it is full."""
    while process.poll() is None:
        path = Path(f"{folder.checkpoint(folder.saved_steps()[-1] + TOY.interval)}.tmp")
        with contextlib.suppress(FileExistsError, FileNotFoundError):
            os.mkfifo(path)
            pipe = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            while path.exists() and process.poll() is None:
                if select.select([pipe], [], [], 0.05)[0]:
                    return path, os.read(pipe, 1000)
    raise AssertionError("the training ended first")


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """A training that was killed while it wrote a checkpoint, and then run again."""
    out = tmp_path_factory.mktemp("runs")
    folder = RunFolder(out / "full-seed1")
    with subprocess.Popen([sys.executable, "-c", TRAIN, out], start_new_session=True) as process:
        while process.poll() is None and not folder.saved_steps():
            time.sleep(0.02)
        half_written, start = catch_writing(folder, process)
        os.killpg(process.pid, signal.SIGKILL)
    half_written.unlink()
    half_written.write_bytes(start)
    assert 0 < folder.saved_steps()[-1] < TOY.max_updates
    again = subprocess.run([sys.executable, "-c", TRAIN, out], check=True, capture_output=True, text=True)
    (out / "progress.txt").write_text(again.stderr)
    return out


def test_a_killed_training_goes_on_from_its_checkpoint_and_shows_progress(out):
    steps = list(RunFolder(out / "full-seed1").curve()["step"])
    assert steps == list(range(TOY.interval, TOY.max_updates + 1, TOY.interval))
    assert "Loaded checkpoint" in (out / "full-seed1/fairseq.log").read_text()
    assert not list(out.rglob("*.tmp"))
    progress = (out / "progress.txt").read_text()
    assert f"update {TOY.interval} of" not in progress
    assert f"update {TOY.max_updates} of at most {TOY.max_updates}, validation loss" in progress


def test_the_runs_table_leads_to_a_model_that_learnt_the_language(out):
    [system] = runs.choose([], out / "runs.tsv", "nl")
    assert (system.row["group"], system.row["seed"]) == ("full", "1")
    valid = toy_corpus(1).valid
    assert (valid["dutch"] == system.translate(list(valid["english"]))).mean() > 0.8
    fast = systems.load_system(f"ct2:{out}/full-seed1/model", fast=True)
    assert (valid["dutch"] == fast.translate(list(valid["english"]))).mean() > 0.8
    assert not system.desk_trained
    assert systems.load_system("desk-full").desk_trained


def test_its_checkpoint_translates_through_fairseq_as_its_export_does(out, tmp_path):
    from paradox.training.export import export

    checkpoint, english = (
        RunFolder(out / "full-seed1").checkpoint(TOY.max_updates),
        list(toy_corpus(1).valid["english"]),
    )
    export([checkpoint], out / "data", tmp_path / "model")
    ours, exported = (
        systems.load_system(name).translate(english)
        for name in (f"fairseq:{checkpoint}", f"ct2:{tmp_path}/model")
    )
    assert sum(map(str.__eq__, ours, exported)) >= 0.98 * len(english)


def test_a_run_that_began_under_an_earlier_desk_recipe_keeps_its_settings(tmp_path):
    earlier = json.loads((Path(__file__).parents[1] / "stored/training-1.json").read_text())
    (tmp_path / "training.json").write_text(json.dumps(earlier))
    recipe = dataclasses.replace(grid.as_begun(tmp_path, DESK), max_updates=earlier["max_updates"])
    assert recipe == Recipe.of(earlier)


def test_the_chunked_loss_and_its_gradients_are_fairseqs():
    import paradox.fairseq_shim  # noqa: F401

    import torch
    from fairseq.criterions.label_smoothed_cross_entropy import label_smoothed_nll_loss

    from paradox.training.loss import CHUNK, _Loss

    torch.manual_seed(1)
    inputs = [torch.randn(rows, 8, dtype=torch.float64, requires_grad=True) for rows in (CHUNK + 5, 30)]
    targets = torch.randint(30, (CHUNK + 5,))
    ours = _Loss.apply(*inputs, targets, 0.1)
    theirs = label_smoothed_nll_loss((inputs[0] @ inputs[1].T).log_softmax(1), targets, 0.1)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(3 * each[0], inputs) for each in (ours, theirs)))


@pytest.mark.parametrize("tokens", [1, 32, 389])
def test_bfloat16_products_only_round_the_loss_and_its_gradients(monkeypatch, tokens):
    import torch

    from paradox.training import bfloat16
    from paradox.training.loss import _Loss

    torch.manual_seed(tokens)
    shapes = [(tokens, 1, 24), (16, 24), (16,), (30, 16)]
    inputs = [(0.3 * torch.randn(shape)).requires_grad_() for shape in shapes]
    targets, found = torch.randint(30, (tokens,)), []
    for linear, narrow in ((torch.nn.functional.linear, False), (bfloat16.linear, True)):
        monkeypatch.setattr(bfloat16, "in_use", narrow)
        loss = _Loss.apply(linear(*inputs[:3])[:, 0], inputs[3], targets, 0.1)[0]
        found.append([loss, *torch.autograd.grad(loss, inputs)])
    for exact, rounded in zip(*found, strict=True):
        assert rounded.dtype == torch.float32
        assert 0 < (rounded - exact).norm() / exact.norm() < 0.02
    with torch.no_grad():  # as in validation
        assert bfloat16.linear(*inputs[:3]).equal(torch.nn.functional.linear(*inputs[:3]))
        validated = _Loss.apply(bfloat16.linear(*inputs[:3])[:, 0], inputs[3], targets, 0.1)[0]
    assert validated == found[0][0]


def test_a_folder_is_not_continued_with_another_recipe(out):
    with pytest.raises(InputError, match="another width"):
        run.train(out / "data", dataclasses.replace(TOY, width=32), 1, out / "full-seed1")


def test_two_trainings_cannot_share_a_folder(out):
    with run.sole_use(out / "full-seed1"), pytest.raises(InputError, match="Another training"):
        run.train(out / "data", TOY, 1, out / "full-seed1")


def test_a_smaller_size_is_the_start_of_the_corpus_and_stops_at_its_limit(out, tmp_path):
    (tmp_path / "data").symlink_to(out / "data")
    table = grid.train_grid(tmp_path, dataclasses.replace(TOY, max_updates=3), ["small"], [2])
    assert read_lines(table)[1] == "ct2:small-seed2/model\tsmall\t2\t3"
    full = read_lines(out / "data/train.en-nl.nl")
    assert read_lines(tmp_path / "data-small/train.en-nl.nl") == full[: len(full) // 16]


@pytest.mark.parametrize("gpu", [False, True])
def test_fairseq_is_held_to_the_cpu_only_without_a_gpu(tmp_path, gpu):
    from paradox.training.worker import fairseq_arguments

    assert ("--cpu" in fairseq_arguments(RunFolder(tmp_path), tmp_path, TOY, 1, gpu)) is not gpu


@pytest.mark.parametrize("shape", [(2, 16, 48), (2, 48, 16)])
@pytest.mark.parametrize("narrow", [False, True])
def test_muon_evens_out_singular_values(monkeypatch, shape, narrow):
    import torch

    from paradox.training.muon import orthogonalise

    monkeypatch.setattr("paradox.training.bfloat16.in_use", narrow)
    matrices = 50 * torch.randn(shape, generator=torch.Generator().manual_seed(1))
    values = torch.linalg.svdvals(orthogonalise(matrices))
    assert 0.6 < values.min() <= values.max() < 1.3


def test_the_table_of_checkpoints_follows_the_training(out):
    chosen = runs.choose([], out / "checkpoints.tsv", "nl")
    steps = [int(system.row["step"]) for system in chosen]
    assert steps[:2] == [TOY.interval, 2 * TOY.interval]
    assert steps == sorted(steps)
    assert steps[-1] == TOY.max_updates
    valid = toy_corpus(1).valid
    first, last = ((valid["dutch"] == chosen[i].translate(list(valid["english"]))).mean() for i in (0, -1))
    assert first < last
