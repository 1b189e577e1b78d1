"""Does the literal rate fall again if a model trains for long? This plan was committed before the runs.

The paper trained for dozens of epochs with dropout, and the desk study stops early and has no dropout.
So three seeds train on 44k pairs with a dropout of 0.1, for 40 epochs, and never stop early.

Each exported checkpoint translates the paper's idioms in its three contexts, and the audited rules give each
translation an outcome. The peak is the checkpoint with the highest share of `literal` outcomes in the other
seeds. The third phase is there if three things hold from that peak to the last checkpoint:

1. The share of `literal` outcomes falls, with its whole interval above zero.
2. The share of `idiomatic` outcomes rises likewise, so that nonsense does not count as learning.
3. The share of controls that are passed falls by less than 0.1, so that the model still has the keywords.

The intervals cover the idioms and the seeds. The claim stays undecided until all three seeds are recorded.

The recorded runs used a faster implementation of the same model and loss, which is not in this package. It
draws other random numbers for dropout, so training with the same seed will not give exactly the same figures.
"""

from collections.abc import Sequence

import pandas as pd

from paradox import Suite, System, languages
from paradox.evaluation import run
from paradox.findings import computes, desk, read, study
from paradox.findings.series import CONTEXTS
from paradox.findings.verdict import Part, peak_step
from paradox.results.vocabulary import keyword_controls
from paradox.scoring.idioms import LITERAL_REFERENCE
from paradox.scoring.statistics import DIFFERENCE, contrast
from paradox.training.folder import RunFolder

SIZE, SEEDS = "medium", (1, 2, 3)
SETTINGS = {
    "dropout": 0.1,
    "max_updates": 16_400,  # an epoch has about 410
    "fairseq_options": "--patience 0 --validate-interval-updates 200",
}
KEYWORDS_LOST = 0.1
OUTCOMES = ["literal", "idiomatic", "other", "dropped", "untranslated"]


def outcomes(system: System, idioms: Suite) -> pd.DataFrame:
    """Return a row for each idiom: its `word`, the share of each outcome, and whether its control is `known`.

    A share is a mean over the paper's three contexts.
    """
    items = run(system, idioms.where(f"data in {CONTEXTS}"), "audited").items
    items = items[items["reason"] != LITERAL_REFERENCE]
    shares = pd.crosstab([items["word"], items["data"]], items["outcome"], normalize="index")
    by_idiom = shares.reindex(columns=OUTCOMES, fill_value=0.0).groupby("word").mean()
    known = keyword_controls(system, languages.load("nl"), "audited").set_index("word")["known"]
    return by_idiom.assign(known=known.astype(int)).reset_index().rename_axis(columns=None)


@computes("phases-outcomes", 270)
def over_training(seeds: Sequence[int] = SEEDS) -> pd.DataFrame:
    """List the `outcomes` of each checkpoint of each run, with the checkpoint's validation `loss`."""
    idioms, tables = study.checkpoint_suite(), []
    for seed in seeds:
        folder = desk.trained(SIZE, seed, **SETTINGS)
        losses = RunFolder(folder).curve().set_index("step")["loss"]
        for system in desk.checkpoints(folder):
            step = system.row["step"]
            tables.append(outcomes(system, idioms).assign(seed=seed, step=step, loss=losses[step]))
    return desk.signed(pd.concat(tables), size=SIZE, seeds=list(seeds), **SETTINGS)


def since_the_peak(table: pd.DataFrame) -> pd.DataFrame:
    """Return the last checkpoint's shares minus the peak's, with a row for each seed and idiom."""
    curves = table.pivot_table("literal", index="step", columns="seed")
    changes = {}
    for seed, own in table.groupby("seed"):
        by_step = own.set_index(["step", "word"])[[*OUTCOMES, "known"]]
        changes[seed] = by_step.loc[own["step"].max()] - by_step.loc[peak_step(curves, seed)]
    return pd.concat(changes, names=["seed", "cluster"])


def claims() -> dict[str, list[Part]]:
    """Measure the three parts of the claim."""
    changes = since_the_peak(read("phases-outcomes"))
    runs = len(changes.index.unique("seed"))
    doubt = f"only {runs} of {len(SEEDS)} runs" if runs < len(SEEDS) else ""

    def part(what: str, values: pd.Series, threshold: float = 0.0) -> Part:
        table = values.rename("value").reset_index().assign(group=SIZE)
        return Part(what, contrast(table, {SIZE: 1}).within(*DIFFERENCE), threshold, doubt)

    return {
        "third phase": [
            part("fall in the share of literal translations", -changes["literal"]),
            part("rise in the share of idiomatic translations", changes["idiomatic"]),
            part("change in the share of controls passed", changes["known"], -KEYWORDS_LOST),
        ]
    }
