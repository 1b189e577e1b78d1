"""What can be checked of a training on a GPU without one."""

import dataclasses
import os

import pytest

from paradox import InputError
from paradox.training import run
from paradox.training.recipes import DESK, PAPER
from paradox.training.toy import TOY, toy_corpus

pytestmark = pytest.mark.skipif(not run.fairseq_available(), reason="a pip install has no fairseq")

# A GPU that PyTorch lists, and on which any computation fails.
LISTED_GPU = """import torch
torch.cuda.is_available = lambda: True
torch.cuda.current_device = lambda: 0
"""


@pytest.mark.parametrize("device", ["cpu", "auto"])
def test_a_training_on_the_cpu_leaves_a_listed_gpu_alone(tmp_path, monkeypatch, device):
    if device == "auto" and run._gpus():
        pytest.skip("this machine's GPU works")
    (tmp_path / "sitecustomize.py").write_text(LISTED_GPU)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    run.prepare(lambda: toy_corpus(1, train=200, valid=5), TOY, tmp_path / "data")
    recipe = dataclasses.replace(TOY, max_updates=2)
    assert run.train(tmp_path / "data", recipe, 1, tmp_path / "run", device=device).saved_steps() == [2]


@pytest.mark.parametrize(
    ("recipe", "wanted", "device", "gpus", "expected"),
    [
        (DESK, None, "auto", 4, 1),
        (DESK, 2, "cuda", 2, 2),
        (DESK, 3, "cpu", 2, 3),
        (DESK, 3, "auto", 0, 3),
        (PAPER, None, "auto", 4, 4),
        (PAPER, None, "auto", 0, 1),
        (PAPER, None, "cpu", 4, 1),
    ],
)
def test_the_number_of_processes(monkeypatch, recipe, wanted, device, gpus, expected):
    monkeypatch.setattr(run, "_gpus", lambda: gpus)
    assert run.count_processes(recipe, wanted, device) == expected


@pytest.mark.parametrize("recipe", ["desk", "paper"])
@pytest.mark.parametrize("device", ["auto", "cuda"])
def test_more_processes_than_gpus_are_refused_before_any_work(monkeypatch, paradox, tmp_path, recipe, device):
    monkeypatch.setattr(run, "_gpus", lambda: 2)
    options = ["--recipe", recipe, "--device", device, "--processes", 3, "--out", tmp_path / "out"]
    status, _, error = paradox("train", *options)
    assert (status, "--processes 3 needs a GPU for each, and PyTorch finds 2" in error) == (2, True)
    assert not (tmp_path / "out").exists()
    with pytest.raises(InputError, match="a GPU for each"):  # as in a Slurm job
        run.train(tmp_path, DESK, 1, tmp_path / "out", processes=3, device=device)
