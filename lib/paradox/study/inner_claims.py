"""The claims of McCoy et al. and of Andreas, by the rule of `verdict`, with bars fixed before the results."""

import itertools
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import stats

from paradox.representations.roles import SCHEMES
from paradox.scoring.contrasts import Estimate, student
from paradox.study import results
from paradox.study.verdict import ALMOST_ALL, Part

MOST = 0.8
GOOD_RUN = 0.5  # the test reward from which the paper counts a run of the game
_RESAMPLES = 1000


def mean(values: Iterable[float]) -> Estimate:
    """Of independent values, such as one a seed."""
    series = pd.Series(list(values))
    return Estimate(series.mean(), *student(series.mean(), [(series.sem() ** 2, len(series) - 1)]))


def correlation(
    x: pd.Series, y: pd.Series, clusters: pd.Series | None = None, ranks: bool = False
) -> Estimate:
    """Pearson's or, on `ranks`, Spearman's. The interval comes from resampling the rows or `clusters`."""
    both = np.column_stack([x, y]).astype(float)
    groups = list(
        pd.Series(range(len(x)))
        .groupby(np.array(range(len(x)) if clusters is None else clusters))
        .indices.values()
    )
    if len(groups) < 5:
        return Estimate(np.nan, np.nan, np.nan)

    def of(rows: np.ndarray) -> float:
        with np.errstate(invalid="ignore", divide="ignore"):
            return float(np.corrcoef((stats.rankdata(rows, axis=0) if ranks else rows).T)[0, 1])

    draws = np.random.default_rng(1).integers(len(groups), size=(_RESAMPLES, len(groups)))
    again = [of(both[np.concatenate([groups[each] for each in draw])]) for draw in draws]
    return Estimate(of(both), *np.nanpercentile(again, [2.5, 97.5]))


def before_the_best(concepts: pd.DataFrame) -> pd.DataFrame:
    best = concepts.loc[concepts.groupby("run")["accuracy"].idxmax()].set_index("run")["round"]
    return concepts[concepts["round"] < concepts["run"].map(best)]


def claims() -> dict[str, list[Part]]:
    return of_tpdns() | of_tre()


def of_tpdns() -> dict[str, list[Part]]:
    digits = results.recorded("tpdn-digits").pivot(
        index=["task", "encoder", "decoder", "seed"], columns="scheme", values="accuracy"
    )

    def part(what: str, task: str, formula: str, bar: float = 0.0, kind: str = "uni") -> Part:
        runs = digits.loc[task, kind, kind]
        doubt = "a network fails its task" * bool((runs["own"] < ALMOST_ALL).any())
        return Part(what, mean(runs.eval(formula)), bar, doubt)

    errors = results.recorded("tpdn-sentences").query("measure == 'error'")
    explained = 1 - errors.pivot(index="encoder", columns="scheme", values="value")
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
        "decoder": [
            Part(
                "change with the decoder less with the encoder",
                mean(decoder_effect(digits.xs(1, level="seed"))),
            )
        ],
        "bag": [Part("share of the best scheme's R²", mean(explained["bow"] / explained.max(axis=1)), MOST)],
    }


def decoder_effect(accuracies: pd.DataFrame) -> list[float]:
    """For each task, how much more the six accuracies change with the decoder than with the encoder."""

    def change(runs: pd.DataFrame, fixed: str) -> float:
        twos = (
            two for _, alike in runs.groupby(fixed) for two in itertools.combinations(alike.to_numpy(), 2)
        )
        return float(np.mean([abs(a - b).mean() for a, b in twos]))

    return [
        change(runs, "encoder") - change(runs, "decoder")
        for _, runs in accuracies[list(SCHEMES)].groupby("task")
    ]


def of_tre() -> dict[str, list[Part]]:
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
