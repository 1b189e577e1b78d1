"""How soon does the desk recipe reach the loss that a plain fairseq command has after one epoch?

    python -m experiments.benchmarks.training runs/desk

The folder is the `--out` of `paradox train --recipe desk`. Both train on its corpus and vocabulary at the
same time, with one thread each. Each time is fairseq's own count; only ours includes loading the data.
"""

import dataclasses
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd

from experiments.benchmarks.results import save
from paradox.training import run
from paradox.training.recipes import DESK

RECIPE = dataclasses.replace(DESK, bfloat16=False)  # as the peer, and as on most CPUs
UPDATES = 1100  # of the desk recipe, at most
# A sensible first recipe for a CPU: the same network with Adam, and nothing of ours.
PEER = """--arch transformer --encoder-layers 3 --decoder-layers 2 --share-all-embeddings
    --encoder-embed-dim 192 --encoder-ffn-embed-dim 512 --encoder-attention-heads 4 --encoder-normalize-before
    --decoder-embed-dim 192 --decoder-ffn-embed-dim 512 --decoder-attention-heads 4 --decoder-normalize-before
    --optimizer adam --adam-betas (0.9,0.98) --lr 3e-3 --lr-scheduler inverse_sqrt --warmup-updates 500
    --clip-norm 1 --dropout 0 --max-tokens 1536 --criterion label_smoothed_cross_entropy --label-smoothing 0.1
    --num-workers 0 --cpu"""
FIRST_EPOCH = "--source-lang en --target-lang nl --dataset-impl raw --max-epoch 1 --no-save --log-format json"


def peer(data: Path, scratch: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "fairseq_cli.train", str(data), *PEER.split(), *FIRST_EPOCH.split()]
    log = subprocess.run(command, cwd=scratch, stdout=subprocess.PIPE, text=True, check=True).stdout
    valid = json.loads(re.findall(r"\| valid \| (\{.*\})", log)[-1])
    seconds = float(re.findall(r"done training in ([\d.]+) seconds", log)[-1])
    return {
        "step": int(valid["valid_num_updates"]),
        "seconds": seconds,
        "loss": float(valid["valid_nll_loss"]),
    }


def desk(data: Path, scratch: Path) -> pd.DataFrame:
    recipe = dataclasses.replace(RECIPE, max_updates=UPDATES)
    return run.train(data, recipe, 1, scratch / "desk").curve()


def main(out: Path) -> None:
    data = (out / "data").resolve()
    os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        ours = pool.submit(desk, data, Path(scratch))
        theirs, curve = peer(data, Path(scratch)), ours.result()
    reached = curve[curve["loss"] <= theirs["loss"]]
    if reached.empty:
        sys.exit(f"In {UPDATES} updates, the desk recipe did not reach a loss of {theirs['loss']}.")
    table = pd.DataFrame([{"trainer": "fairseq-train", **theirs}, {"trainer": "paradox", **reached.iloc[0]}])
    table = table.astype({"step": int}).rename(columns={"step": "updates"})
    save("training", table.assign(ratio=table["seconds"] / theirs["seconds"]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
