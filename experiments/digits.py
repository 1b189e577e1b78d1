"""Train the digit networks, fit each role scheme to each, and record the substitution accuracies.

    python -m experiments.digits runs/digits

It resumes by architecture, and several copies can share the folder.
"""

import itertools
import sys
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pandas as pd
import torch
from filelock import FileLock, Timeout

from experiments.networks import digits as networks
from experiments.shared import checking
from experiments.shared.store import save
from paradox.representations import digits, fit_tpdn
from paradox.representations.roles import SCHEMES
from paradox.study import results

ROLE_DIM, RIDGE = 20, 0.01  # the authors' role vectors; their 20 dimensions for ten fillers are no limit


def runs_of(encoder: str, decoder: str) -> list[tuple[str, int]]:
    """Three seeds for the three autoencoders and the four unidirectional tasks, and one for the rest."""
    return [
        (task, seed)
        for task in digits.TASKS
        for seed in ((1, 2, 3) if encoder == decoder and (task == "autoencode" or encoder == "uni") else (1,))
    ]


def train_all(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for encoder, decoder in itertools.product(networks.KINDS, repeat=2):
        path = out / f"{encoder}-{decoder}.pt"
        try:
            with FileLock(path.with_suffix(".lock"), timeout=0):
                if not path.exists():
                    torch.save(
                        networks.train(encoder, decoder, runs_of(encoder, decoder)), path.with_suffix(".part")
                    )
                    path.with_suffix(".part").rename(path)
        except Timeout:
            continue


def substitution(weights: networks.Weights, encoder: str, decoder: str, task: str) -> list[dict[str, object]]:
    """A row for each scheme, and one for the network itself."""
    stack = {name: each[None] for name, each in weights.items()}
    training, _, test = (networks.batches(part, 512) for part in digits.splits())
    known, new = ([each for batch in part for each in batch.sequences] for part in (training, test))
    vectors, wanted = (
        torch.cat([networks.encode(stack, encoder, batch)[0] for batch in part]).numpy()
        for part in (training, test)
    )
    known_trees, new_trees = (list(map(digits.tree, part)) for part in (known, new))

    def accuracy(given: np.ndarray) -> float:
        right = 0
        for batch, part in zip(
            test, torch.tensor(given).split([len(each.sequences) for each in test]), strict=True
        ):
            said = networks.decode(stack, decoder, part[None], batch).argmax(2).view_as(batch.inputs)
            right += int((said == batch.targets[list(digits.TASKS).index(task)]).all(1).sum())
        return right / len(new)

    rows: list[dict[str, object]] = [{"scheme": "own", "accuracy": accuracy(wanted), "r2": 1.0}]
    for scheme in SCHEMES:
        fit = fit_tpdn(known, vectors, scheme, known_trees, role_dim=ROLE_DIM, ridge=RIDGE)
        rows.append(
            {
                "scheme": scheme,
                "accuracy": accuracy(fit.predict(new, new_trees)),
                "r2": fit.r2(new, wanted, new_trees),
            }
        )
    return rows


@torch.no_grad()
def record(out: Path) -> None:
    rows = []
    shipped: dict[str, Any] = {}
    for encoder, decoder in itertools.product(networks.KINDS, repeat=2):
        for (task, seed), weights in zip(
            runs_of(encoder, decoder), torch.load(out / f"{encoder}-{decoder}.pt"), strict=True
        ):
            run = {
                "task": task,
                "encoder": encoder,
                "decoder": decoder,
                "seed": seed,
                "epoch": int(weights.pop("epoch")),
            }
            rows += [run | row for row in substitution(weights, encoder, decoder, task)]
            if (encoder, decoder, seed) == ("uni", "uni", 1):
                shipped |= {f"{task} {name}": each.half().numpy() for name, each in weights.items()}
    np.savez_compressed(digits.WEIGHTS, **shipped)
    save("tpdn-digits", pd.DataFrame(rows), {"role_dim": ROLE_DIM, "ridge": RIDGE}, "digits")


def check(name: str, random: Random) -> str:
    task, (training, _, test), rows = random.choice(list(digits.TASKS)), digits.splits(), []
    network = digits.Network(task)
    for scheme in ("ltr", "rtl", "bow"):
        fit = fit_tpdn(training, network.encode(training), scheme, role_dim=ROLE_DIM, ridge=RIDGE)
        answers = network.decode(fit.predict(test), list(map(len, test)))
        right = np.mean([said == digits.TASKS[task](each) for said, each in zip(answers, test, strict=True)])
        rows.append((task, "uni", "uni", 1, scheme, right))
    now = pd.DataFrame(rows, columns=["task", "encoder", "decoder", "seed", "scheme", "accuracy"])
    checking.expect(results.recorded(name), now, list(now)[:-1], 0.01)  # the weights ship as float16
    return f"{len(now)} schemes, for the {task} network that ships"


if __name__ == "__main__":
    torch.set_flush_denormal(True)
    train_all(out := Path(sys.argv[1]))
    if len(list(out.glob("*.pt"))) == len(networks.KINDS) ** 2:
        record(out)
