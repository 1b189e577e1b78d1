"""Do TPDNs approximate trained networks, as McCoy et al. (2019) claim?

The thresholds of the claims were committed before the results were measured.
`tpdn-digits` needs PyTorch. `tpdn-sentences` needs the extras `hf`, `parser` and `findings`.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from paradox.findings import computes, desk, read
from paradox.findings.verdict import ALMOST_ALL, Part
from paradox.io.files import make_folder
from paradox.representations import digits
from paradox.representations.roles import SCHEMES
from paradox.scoring.statistics import DIFFERENCE, SHARE, mean

MOST = 0.8
ENCODERS = ("BiLSTM", "tree GRU", "MiniLM", "DistilBERT")
KINDS = ("uni", "bi", "tree")
NETWORKS = list(itertools.product(digits.TASKS, KINDS, KINDS))  # each a task, an encoder and a decoder


@functools.cache
def trained(encoder: str, decoder: str) -> dict[tuple[str, int], Any]:
    """Train one architecture on each task, or load the weights if it has been trained already.

    Returns the weights for each task and seed.
    The three autoencoders and the four unidirectional networks have three seeds, and the others one.
    """
    import torch

    from paradox.findings.networks.digits import train

    if not (path := desk.WORK / f"digits/{encoder}-{decoder}.pt").exists():
        runs = []
        for task in digits.TASKS:
            is_repeated = encoder == decoder and (task == "autoencode" or encoder == "uni")
            runs += [(task, seed) for seed in ((1, 2, 3) if is_repeated else (1,))]
        make_folder(path.parent)
        torch.save(dict(zip(runs, train(encoder, decoder, runs), strict=True)), path.with_suffix(".part"))
        path.with_suffix(".part").rename(path)
    return dict(torch.load(path))


def ship() -> None:
    """Write the first unidirectional network of each task into the package, for the chapter to read."""
    arrays = {}
    for task in digits.TASKS:
        for name, weights in trained("uni", "uni")[task, 1].items():
            if name != "epoch":
                arrays[f"{task} {name}"] = weights.half().numpy()
    np.savez_compressed(digits.WEIGHTS, **arrays)


@computes("tpdn-digits", 120)
def substitution(networks: Sequence[tuple[str, str, str]] = NETWORKS) -> pd.DataFrame:
    """Fit each role scheme to each digit network, and measure its substitution accuracy."""
    from paradox.findings.networks import digits as recurrent

    rows = []
    for task, encoder, decoder in networks:
        for (own_task, seed), weights in trained(encoder, decoder).items():
            if own_task == task:
                about = task, encoder, decoder, seed, int(weights["epoch"])
                rows += [(*about, *row) for row in recurrent.substitution(weights, encoder, decoder, task)]
    columns = ["task", "encoder", "decoder", "seed", "epoch", "scheme", "accuracy", "r2"]
    return pd.DataFrame(rows, columns=columns)


@computes("tpdn-sentences", 120)
def sentence_encoders(names: Sequence[str] = ENCODERS) -> pd.DataFrame:
    """Fit TPDNs to sentence encoders, and test them by frozen classifiers and by analogies."""
    from paradox.findings.networks import sentence_data, sentences

    tasks = sentence_data.tasks()
    return desk.signed(
        pd.concat(sentences.measure(name, tasks) for name in names),
        filler_dim=sentences.FILLER_DIM,
        roles=sentences.ROLES,
        fitted=len(sentence_data.trees_of(tasks["SNLI"].train)),
        tasks={name: [len(task.train), len(task.test)] for name, task in tasks.items()},
    )


def claims() -> dict[str, list[Part]]:
    """Measure the quantities behind each claim of McCoy et al. "Accuracy" is the substitution accuracy."""
    network = ["task", "encoder", "decoder", "seed"]
    accuracies = read("tpdn-digits").pivot(index=network, columns="scheme", values="accuracy")

    def part(what: str, task: str, formula: str, threshold: float = 0.0, kind: str = "uni") -> Part:
        runs = accuracies.loc[task, kind, kind]
        doubt = "a network fails its task" if (runs["own"] < ALMOST_ALL).any() else ""
        limits = DIFFERENCE if "-" in formula else SHARE
        return Part(what, mean(runs.eval(formula)).within(*limits), threshold, doubt)

    errors = read("tpdn-sentences").query("measure == 'error'")
    explained = 1 - errors.pivot(index="encoder", columns="scheme", values="value")
    bag = mean(explained["bow"] / explained.max(axis=1)).within(-np.inf, 1)
    decoder = mean(decoder_effect(accuracies.xs(1, level="seed")))
    return {
        "approximates": [
            part("accuracy of bidirectional roles, left-to-right network", "autoencode", "bi", ALMOST_ALL),
            part("accuracy of tree roles, tree network", "autoencode", "tree", ALMOST_ALL, "tree"),
        ],
        "bidirectional": [
            part("accuracy of bidirectional minus left-to-right roles", "autoencode", "bi - ltr"),
            part("accuracy of left-to-right minus right-to-left roles", "autoencode", "ltr - rtl"),
        ],
        "task": [
            part("reverse: accuracy of right-to-left minus left-to-right roles", "reverse", "rtl - ltr"),
            part("interleave: accuracy of bidirectional minus left-to-right roles", "interleave", "bi - ltr"),
            part("sort: accuracy of a bag of words", "sort", "bow", MOST),
        ],
        "decoder": [Part("effect on accuracy of changing the decoder, minus that of the encoder", decoder)],
        "bag": [Part("R² of a bag of words, as a share of the best role scheme's R²", bag, MOST)],
    }


def decoder_effect(accuracies: pd.DataFrame) -> list[float]:
    """Return, for each task, how much more the accuracies depend on the decoder than on the encoder.

    This is the mean absolute difference between networks that differ only in their decoder, minus that
    between networks that differ only in their encoder.
    """

    def change(runs: pd.DataFrame, fixed: str) -> float:
        gaps = []
        for _, alike in runs.groupby(fixed):
            gaps += [abs(a - b).mean() for a, b in itertools.combinations(alike.to_numpy(), 2)]
        return float(np.mean(gaps))

    by_task = accuracies[list(SCHEMES)].groupby("task")
    return [change(runs, fixed="encoder") - change(runs, fixed="decoder") for _, runs in by_task]
