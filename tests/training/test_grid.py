"""The paper's recipe, users' own files, several processes, and Slurm."""

import dataclasses
import itertools
import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack

import pytest

from paradox import ToolError, systems
from paradox.cores import torch_device
from paradox.io.files import read_json, read_lines, write_lines
from paradox.io.streams import Parallel, Side
from paradox.systems.checkpoint import fairseq_available
from paradox.systems.subwords import MosesTokens
from paradox.systems.system import Options
from paradox.training import bpe, grid, paper
from paradox.training.folder import RunFolder
from paradox.training.own import OwnFiles
from paradox.training.recipes import DESK, PAPER, TOY
from paradox.training.toy import toy_corpus

pytestmark = pytest.mark.skipif(not fairseq_available(), reason="fairseq is not installed")
CORPUS = toy_corpus(1, train=1280, valid=20)
SMALL_PAPER = dataclasses.replace(
    PAPER,
    subwords=40,
    width=32,
    feed_forward=32,
    encoder_layers=1,
    decoder_layers=1,
    batch_tokens=128,
    interval=3,
)


@pytest.fixture
def mirror(archives, monkeypatch):
    monkeypatch.setenv("PARADOX_MIRROR", str(archives))


@pytest.fixture
def files(tmp_path):
    write_lines(tmp_path / "text.en", [*CORPUS.train["english"], "An empty partner."])
    write_lines(tmp_path / "text.de", [*CORPUS.train["dutch"], "", ""])
    return tmp_path / "text.en", tmp_path / "text.de"


def loaded(data):
    """The English of a data folder, as fairseq reads it."""
    import paradox.fairseq_shim  # noqa: F401

    from fairseq.data import Dictionary
    from fairseq.tasks.translation import load_langpair_dataset

    words = Dictionary.load(str(data / "dict.en.txt"))
    rows = load_langpair_dataset(
        str(data), "train", "en", words, "nl", words, True, "mmap", 1, True, False, 99, 99
    ).src
    return [[words[i] for i in rows[n].tolist()[:-1]] for n in range(len(rows))]


def test_the_sizes_are_nested_and_survive_an_interrupted_preparation(mirror, tmp_path, monkeypatch):
    monkeypatch.setattr(bpe, "SHARD", 500)
    real, stems = bpe.binarise, []

    def interrupted_once(pairs, language, folder, stem):
        stems.append(stem)
        if len(stems) == 4:
            raise KeyboardInterrupt
        return real(pairs, language, folder, stem)

    monkeypatch.setattr(bpe, "binarise", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        paper.prepare(tmp_path / "data", SMALL_PAPER, list(paper.DIVISORS), None)
    folders = paper.prepare(tmp_path / "data", SMALL_PAPER, list(paper.DIVISORS), None)
    assert stems == ["train", "train1", "train2", "train3", "train3", "train4", "valid"]
    vocabulary = {line.split()[0] for line in read_lines(tmp_path / "data/dict.en.txt")}
    expected = list(
        map(
            MosesTokens(tmp_path / "data/bpe.codes", vocabulary, Options("nl")).encode,
            CORPUS.train["english"],
        )
    )
    assert any(piece.endswith("@@") for piece in expected[0])
    for size, count in {"small": 20, "medium": 160, "full": 1280}.items():
        assert loaded(folders[size]) == expected[:count]


def test_two_processes_train_together_by_epoch_and_two_or_one_resume(mirror, tmp_path):
    recipe = dataclasses.replace(SMALL_PAPER, max_updates=4)
    for cap in (2, 4):
        grid.train_grid(
            tmp_path, dataclasses.replace(recipe, max_updates=cap), ["full"], [1], processes=2, device="cpu"
        )
    folder = RunFolder(tmp_path / "full-seed1")
    log = (folder.path / "fairseq.log").read_text()
    assert "training on 2 devices" in log
    assert "'distributed_backend': 'gloo'" in log
    assert "'update_freq': [4]" in log
    grid.train_grid(tmp_path, dataclasses.replace(recipe, max_updates=40), ["full"], [1], device="cpu")
    stopped, first, epoch, *_, last = folder.curve()["step"]
    assert (stopped, first, last) == (2, 4, 40)
    # Resumed by fewer processes, fairseq repeats some of the batches that they had shared.
    assert 0 <= epoch - int(re.findall(r"total_num_itrs = (\d+)", log)[0]) <= first
    assert [path.name for path in folder.checkpoints.glob("between*")] == []
    assert len(read_json(folder.model / "training.json", 2)["averaged_steps"]) == 1
    assert len(systems.load_system(f"ct2:{folder.model}").translate(["The dog sees the cat."])) == 1


def test_running_out_of_memory_stops_with_advice(files, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import torch\n"
        "def backward(*_, **__): raise RuntimeError('CUDA out of memory. Tried to allocate 2 GiB')\n"
        "torch.Tensor.backward = backward\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(ToolError, match=r"ran out of memory.*--device cpu"):
        grid.train_grid(tmp_path / "out", TOY, ["full"], [1], OwnFiles(Parallel(*map(Side, files))))


def test_auto_takes_no_gpu_that_cannot_compute_and_cuda_says_so(files, tmp_path, monkeypatch, paradox):
    import torch

    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "set_device", lambda _: None)
    monkeypatch.setattr(torch, "ones", no_kernel)
    assert torch_device("auto") == "cpu"
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    status, _, error = paradox(
        "train", "--recipe", "desk", "--files", *files, "--device", "cuda", "--out", tmp_path / "out"
    )
    assert (status, "no GPU that works" in error) == (1, True)


def test_own_files_train_a_model_for_their_language_in_a_folder_of_their_own(files, tmp_path, paradox):
    command = ["train", "--recipe", "desk", "--language", "de", "--max-updates", 1, "--out", tmp_path / "out"]
    status, _, error = paradox(*command, "--files", *files)
    assert (status, "Left out 1 pairs" in error) == (0, True)
    assert len(read_lines(tmp_path / "out/data/train.en-de.de")) == 1281 - 128 - 1
    assert not systems.load_system(f"ct2:{tmp_path}/out/full-seed1/model", "de").desk_trained
    status, _, error = paradox(*command, "--files", *files[::-1])
    assert (status, "prepared for another corpus" in error) == (2, True)


@pytest.mark.parametrize("recipe", ["desk", "paper"])
def test_files_of_unequal_length_are_refused_with_both_counts(files, tmp_path, paradox, recipe):
    write_lines(files[1], CORPUS.train["dutch"][:-5])
    status, _, error = paradox("train", "--recipe", recipe, "--files", *files, "--out", tmp_path / "out")
    assert (status, re.findall(r"has (\d+)", error)) == (2, ["1281", "1275"])
    assert not (tmp_path / "out").exists()


def test_the_cost_counts_transformer_bases_weights():
    [row] = paper.cost(["small"], 1).itertuples()
    assert row.pairs == 1_072_851  # as the paper reports
    assert 70e6 < row.disk_gb * 1e9 / 12 / row.epochs < 85e6  # and it says about 80 million


@pytest.mark.parametrize("recipe", [DESK, PAPER])
@pytest.mark.parametrize("processes", [2, 3, 4, 8, 16])
def test_processes_share_the_tokens_of_an_update(tmp_path, recipe, processes):
    from paradox.training.worker import fairseq_arguments

    arguments = fairseq_arguments(RunFolder(tmp_path), tmp_path, recipe, 1, True, 1, processes)
    last = dict(itertools.pairwise(arguments))
    tokens = int(last["--max-tokens"]) * int(last["--update-freq"]) * processes
    assert tokens == pytest.approx(recipe.batch_tokens * recipe.accumulate, rel=0.01)


@pytest.mark.slow
def test_transformer_base_takes_a_few_updates(mirror, tmp_path, paradox):
    options = ["--train-size", "small", "--seed", 1, "--max-updates", 2, "--out", tmp_path]
    assert paradox("train", "--recipe", "paper", *options)[0] == 0
    import torch

    state = torch.load(RunFolder(tmp_path / "small-seed1").checkpoint(2), weights_only=False)
    expected = {
        "encoder_layers": 6, "decoder_layers": 6, "encoder_embed_dim": 512, "decoder_ffn_embed_dim": 2048,
        "encoder_attention_heads": 8, "decoder_attention_heads": 8, "encoder_normalize_before": False,
        "share_all_embeddings": True, "optimizer": "adam", "adam_betas": "(0.9,0.98)", "lr": [0.0005],
        "lr_scheduler": "inverse_sqrt", "warmup_updates": 4000, "warmup_init_lr": 1e-7, "dropout": 0.3,
        "weight_decay": 0.0001, "label_smoothing": 0.1, "clip_norm": 0, "max_tokens": 3584, "patience": 10,
        "update_freq": [8],
    }  # fmt: skip
    assert expected.items() <= vars(state["cfg"]["model"]).items()
    assert read_lines(tmp_path / "runs.tsv")[1].startswith("ct2:small-seed1/model\tsmall\t1\t")


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    """A cluster of this one machine, on loopback."""
    if not (all(map(shutil.which, ("munged", "slurmctld", "slurmd"))) and os.geteuid() == 0):
        pytest.skip("needs root, and Debian's munge, slurmctld, slurmd and slurm-client")
    with socket.socket() as first, socket.socket() as second:
        ports = [each.bind(("127.0.0.1", 0)) or each.getsockname()[1] for each in (first, second)]
    home = tmp_path / "cluster"
    (home / "spool").mkdir(parents=True)
    (home / "key").write_bytes(os.urandom(64))
    (home / "slurm.conf").write_text(f"""ClusterName=test
        SlurmctldHost=localhost(127.0.0.1)
        SlurmctldPort={ports[0]}
        SlurmdPort={ports[1]}
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
        AuthInfo=socket={home}/munge
        StateSaveLocation={home}
        SlurmdSpoolDir={home}/spool
        SlurmctldPidFile={home}/slurmctld.pid
        SlurmdPidFile={home}/slurmd.pid
        ProctrackType=proctrack/linuxproc
        NodeName=localhost NodeAddr=127.0.0.1 CPUs=1 RealMemory=4200
        PartitionName=all Nodes=localhost Default=YES\n""")
    monkeypatch.setenv("SLURM_CONF", str(home / "slurm.conf"))
    munge = ["munged", "-F", "--force", f"--socket={home}/munge", f"--key-file={home}/key"]
    munge += [f"--pid-file={home}/munge.pid", f"--seed-file={home}/seed"]
    with ExitStack() as stack:
        for command in (munge, ["slurmctld", "-D"], ["slurmd", "-D", "-N", "localhost"]):
            stack.callback(stack.enter_context(subprocess.Popen(command)).terminate)
            time.sleep(2)
        assert "idle" in subprocess.run(["sinfo"], capture_output=True, text=True, timeout=60).stdout
        yield


@pytest.mark.slow
def test_each_run_is_a_slurm_job(slurm, files, tmp_path):
    own = OwnFiles(Parallel(*map(Side, files)))
    table = grid.train_grid(
        tmp_path, dataclasses.replace(TOY, max_updates=5), ["full"], [1, 2], own, slurm=True
    )
    assert [line.split("\t")[1:] for line in read_lines(table)[1:]] == [
        ["full", "1", "5"],
        ["full", "2", "5"],
    ]
    jobs = subprocess.run(["squeue", "-h", "-t", "all", "-o", "%j"], capture_output=True, text=True).stdout
    assert jobs.split() == ["paradox", "paradox"]


@pytest.mark.parametrize("recipe", ["paper", "desk"])
def test_only_the_desk_corpus_has_a_large_size(paradox, tmp_path, recipe):
    for name in ("a.en", "a.nl"):
        write_lines(tmp_path / name, [f"Line {n}." for n in range(30)])
    files = ["--files", tmp_path / "a.en", tmp_path / "a.nl"] if recipe == "desk" else []
    out = tmp_path / "out"
    status, _, error = paradox("train", "--recipe", recipe, "--train-size", "large", "--out", out, *files)
    assert status == 2 and "large" in error and not out.exists()
