"""The claims of McCoy et al. and of Andreas, by the rule of `verdict`. The bars were committed first."""

import itertools

import numpy as np
import pandas as pd

from paradox.representations.roles import SCHEMES
from paradox.scoring.statistics import DIFFERENCE, SHARE, correlation, mean
from paradox.study import results
from paradox.study.verdict import ALMOST_ALL, Part

MOST = 0.8
GOOD_RUN = 0.5  # the test reward from which the paper counts a run of the game


def before_the_best(concepts: pd.DataFrame) -> pd.DataFrame:
    """Keep the rounds of each run that come before its most accurate one."""
    best = concepts.loc[concepts.groupby("run")["accuracy"].idxmax()].set_index("run")["round"]
    return concepts[concepts["round"] < concepts["run"].map(best)]


def claims() -> dict[str, list[Part]]:
    """Measure the parts of each claim, from the records."""
    return of_tpdns() | of_tre()


def of_tpdns() -> dict[str, list[Part]]:
    """Measure the claims of McCoy et al."""
    digits = results.recorded("tpdn-digits").pivot(
        index=["task", "encoder", "decoder", "seed"], columns="scheme", values="accuracy"
    )

    def part(what: str, task: str, formula: str, bar: float = 0.0, kind: str = "uni") -> Part:
        runs = digits.loc[task, kind, kind]
        doubt = "a network fails its task" if (runs["own"] < ALMOST_ALL).any() else ""
        return Part(
            what, mean(runs.eval(formula)).within(*(DIFFERENCE if "-" in formula else SHARE)), bar, doubt
        )

    errors = results.recorded("tpdn-sentences").query("measure == 'error'")
    explained = 1 - errors.pivot(index="encoder", columns="scheme", values="value")
    decoder = mean(decoder_effect(digits.xs(1, level="seed")))
    return {
        "approximates": [
            part("left-to-right autoencoder, bi roles", "autoencode", "bi", ALMOST_ALL),
            part("tree autoencoder, tree roles", "autoencode", "tree", ALMOST_ALL, "tree"),
        ],
        "bidirectional": [
            part("bi less ltr", "autoencode", "bi - ltr"),
            part("ltr less rtl", "autoencode", "ltr - rtl"),
        ],
        "task": [
            part("reversal, rtl less ltr", "reverse", "rtl - ltr"),
            part("interleaving, bi less ltr", "interleave", "bi - ltr"),
            part("sorting, bag of words", "sort", "bow", MOST),
        ],
        "decoder": [Part("change with the decoder less with the encoder", decoder)],
        "bag": [
            Part(
                "share of the best scheme's R²",
                mean(explained["bow"] / explained.max(axis=1)).within(-np.inf, 1),
                MOST,
            )
        ],
    }


def decoder_effect(accuracies: pd.DataFrame) -> list[float]:
    """For each task, how much more the six accuracies change with the decoder than with the encoder."""

    def change(runs: pd.DataFrame, fixed: str) -> float:
        gaps = []
        for _, alike in runs.groupby(fixed):
            gaps += [abs(a - b).mean() for a, b in itertools.combinations(alike.to_numpy(), 2)]
        return float(np.mean(gaps))

    by_task = accuracies[list(SCHEMES)].groupby("task")
    return [change(runs, fixed="encoder") - change(runs, fixed="decoder") for _, runs in by_task]


def of_tre() -> dict[str, list[Part]]:
    """Measure the claims of Andreas."""
    early, game = before_the_best(results.recorded("tre-concepts")), results.recorded("tre-game")
    compounds = results.recorded("tre-compounds").groupby("encoder", sort=False)
    games = {"all runs": game, "good runs": game[game["test"] > GOOD_RUN]}
    return {
        "information": [Part("correlation", correlation(early["information"], early["tre"], early["run"]))],
        "compounds": [
            Part(
                f"rank correlation with opacity, {name}",
                correlation(-rows["rating"], rows["cosine"], ranks=True),
            )
            for name, rows in compounds
        ],
        "gap": [
            Part(f"correlation, {name}", correlation(runs["tre"], runs["train"] - runs["test"]))
            for name, runs in games.items()
        ],
    }
