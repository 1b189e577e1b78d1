"""What can be checked of a training on a GPU without one."""

import dataclasses
import os
import subprocess
import sys

import pytest

import paradox
from paradox import InputError, ToolError
from paradox.cores import torch_device
from paradox.systems.checkpoint import fairseq_available
from paradox.training import run
from paradox.training.desk import write_data
from paradox.training.folder import RunFolder
from paradox.training.recipes import DESK, PAPER, TOY
from paradox.training.toy import toy_corpus

pytestmark = pytest.mark.skipif(not fairseq_available(), reason="fairseq is not installed")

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
    write_data(toy_corpus(1, train=200, valid=5), TOY.subwords, tmp_path / "data")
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


@pytest.fixture
def elsewhere():
    """Makes fake tensors on another device. They have shapes and no values, and refuse to meet the CPU's."""
    import torch
    from torch._subclasses.fake_tensor import FakeTensorMode

    mode = FakeTensorMode(allow_non_fake_inputs=True)

    def make(*shape, dtype=torch.float32):
        with mode:
            return torch.zeros(shape, dtype=dtype, device="meta", requires_grad=dtype.is_floating_point)

    with pytest.raises(RuntimeError, match="device"):
        make(3) + torch.zeros(3)
    return make


def test_the_loss_and_the_optimiser_keep_to_the_weights_device(elsewhere):
    import torch

    from paradox.training.loss import _Loss
    from paradox.training.muon import Muon

    states, hidden, table = elsewhere(500, 8), elsewhere(8, 8), elsewhere(100, 8)
    loss, _ = _Loss.apply(states @ hidden, table, elsewhere(500, dtype=torch.long), 0.1)
    loss.backward()
    optimiser = Muon([hidden, table], 0.1, 0.1)
    optimiser.step()
    kept = [each for state in optimiser.state.values() for each in state.values() if torch.is_tensor(each)]
    assert len(kept) == 3 and {each.device for each in [loss, *kept]} == {table.device}


def test_rotary_positions_and_the_window_keep_to_their_device(elsewhere):
    import torch

    from paradox.systems.transformer import LocalSelfAttention, MultiheadAttention

    attention = LocalSelfAttention(MultiheadAttention(8, 2, self_attention=True), rotary=True, reach=1)
    weights = {name: elsewhere(*each.shape) for name, each in attention.named_parameters()}
    padding = elsewhere(3, 5, dtype=torch.bool)
    states, _ = torch.func.functional_call(attention, weights, (elsewhere(5, 3, 8), padding))
    assert (states.shape, states.device.type) == ((5, 3, 8), "meta")


def test_a_process_touches_only_its_own_gpu(monkeypatch):
    import torch

    touched, ones = [], torch.ones
    monkeypatch.setattr(torch.cuda, "set_device", touched.append)
    monkeypatch.setattr(torch, "ones", lambda *shape, device: touched.append(device) or ones(*shape))
    assert (torch_device("cuda", 2), touched) == ("cuda", [2, "cuda:2"])


def test_a_worker_takes_the_gpu_of_its_rank_and_multiplies_in_tf32(tmp_path):
    program = """import pathlib, sys, torch
from paradox.training import folder, recipes, worker
worker.torch_device = lambda wanted, gpu: print(gpu) or "cuda"
worker.distributed.call_main = lambda *_: print(torch.get_float32_matmul_precision())
here = pathlib.Path(sys.argv[1])
worker.train(folder.RunFolder(here), here, recipes.DESK, 1, rank=1, processes=2, device="auto")"""
    done = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True)
    assert done.stdout.split() == ["1", "high"], done.stderr


def test_only_the_export_needs_ctranslate2(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['ctranslate2'] = None")
    with monkeypatch.context() as without, pytest.raises(ToolError, match="ctranslate2"):
        without.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        without.setitem(sys.modules, "ctranslate2", None)
        paradox.train(tmp_path / "out", recipe="toy", max_updates=2)
    assert RunFolder(tmp_path / "out/full-seed1").saved_steps() == [2]
    assert list(paradox.train(tmp_path / "out", recipe="toy", max_updates=2)["step"]) == [2]
