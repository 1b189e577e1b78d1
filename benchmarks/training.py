"""How soon do our fastest settings reach the loss that a plain fairseq command has after one epoch?

    python -m benchmarks.training runs/desk

The folder is the `--out` of `paradox train --recipe desk`. Both train on its corpus and vocabulary at the
same time, with one thread each. Each time is fairseq's own count; only ours includes loading the data.
"""

import dataclasses
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd

import paradox
from benchmarks.measuring import save
from paradox.io import datasets
from paradox.results.quality import quality
from paradox.training import bfloat16, grid, run
from paradox.training.recipes import DESK
from paradox.training.settings import changed

FOR_A_CLASS = {"positions": "rotary", "learning_rate": 0.012, "schedule": "linear", "max_updates": 800}
RECIPE = changed(DESK, FOR_A_CLASS | {"window": 4, "max_updates": 500})  # our fastest settings
# A sensible first recipe for a CPU: the same network with Adam, and nothing of ours.
PEER = """--arch transformer --encoder-layers 3 --decoder-layers 2 --share-all-embeddings
    --encoder-embed-dim 192 --encoder-ffn-embed-dim 512 --encoder-attention-heads 4 --encoder-normalize-before
    --decoder-embed-dim 192 --decoder-ffn-embed-dim 512 --decoder-attention-heads 4 --decoder-normalize-before
    --optimizer adam --adam-betas (0.9,0.98) --lr 3e-3 --lr-scheduler inverse_sqrt --warmup-updates 500
    --clip-norm 1 --dropout 0 --max-tokens 1536 --criterion label_smoothed_cross_entropy --label-smoothing 0.1
    --num-workers 0 --cpu"""
FAIRSEQ_TRAIN = "import paradox.fairseq_shim; from fairseq_cli.train import cli_main; cli_main()"
FIRST_EPOCH = "--source-lang en --target-lang nl --dataset-impl raw --max-epoch 1 --no-save --log-format json"


def for_a_class(out: Path) -> None:
    """Time the manual's short training on all cores, and measure its BLEU. The aims are 10 minutes and 10."""
    rows = []
    for precision in ["bfloat16", "float32"] if bfloat16.available() else ["float32"]:
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(out / "data", Path(scratch, "data"))
            recipe, start = dataclasses.replace(DESK, bfloat16=precision == "bfloat16"), time.perf_counter()
            grid.train_grid(Path(scratch), recipe, ["full"], [1], settings=FOR_A_CLASS, device="cpu")
            minutes = (time.perf_counter() - start) / 60
            [model] = Path(scratch).glob("*/model")
            scores, _ = quality(paradox.load_system(f"ct2:{model}"), datasets.test_set("flores"))
            rows.append((precision, minutes, scores["bleu"]))
    save("classroom", pd.DataFrame(rows, columns=["matrix multiplications", "minutes", "BLEU"]))


def peer(data: Path, scratch: Path) -> dict[str, float]:
    command = [sys.executable, "-c", FAIRSEQ_TRAIN, str(data), *PEER.split(), *FIRST_EPOCH.split()]
    log = subprocess.run(command, cwd=scratch, stdout=subprocess.PIPE, text=True, check=True).stdout
    valid = json.loads(re.findall(r"\| valid \| (\{.*\})", log)[-1])
    seconds = float(re.findall(r"done training in ([\d.]+) seconds", log)[-1])
    updates, loss = int(valid["valid_num_updates"]), float(valid["valid_nll_loss"])
    return {"step": updates, "seconds": seconds, "loss": loss}


def ours(data: Path, scratch: Path) -> dict[str, pd.DataFrame]:
    """Return our learning curve in float32, which the peer uses, and in bfloat16 if this CPU has it."""
    recipes = {"paradox, float32": dataclasses.replace(RECIPE, bfloat16=False)}
    if bfloat16.available():
        recipes["paradox, bfloat16"] = dataclasses.replace(RECIPE, bfloat16=True)
    return {
        name: run.train(data, each, 1, scratch / name, device="cpu").curve() for name, each in recipes.items()
    }


def main(out: Path) -> None:
    data = (out / "data").resolve()
    os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        curves, theirs = pool.submit(ours, data, Path(scratch)), peer(data, Path(scratch))
        rows = [{"trainer": "fairseq-train", **theirs}]
        for name, curve in curves.result().items():
            reached = curve[curve["loss"] <= theirs["loss"]]
            if reached.empty:
                sys.exit(f"{name} ended at a loss of {curve['loss'].iloc[-1]}, above the peer's {theirs}.")
            rows.append({"trainer": name, **reached.iloc[0]})
    table = pd.DataFrame(rows).astype({"step": int}).rename(columns={"step": "updates"})
    save("training", table.assign(ratio=table["seconds"] / theirs["seconds"]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
    for_a_class(Path(sys.argv[1]))
