"""The chapters' figures and sentences on training sizes and seeds."""

import itertools
from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from paradox.book import prose
from paradox.figures import plots
from paradox.scoring.contrasts import contrast
from paradox.study import results, verdict
from paradox.study.series import Series


def name(study: Series, group: str) -> str:
    """For a legend. A size stands for several runs, and so is not called after a shipped model."""
    return f"ours, {group}" if study.whose == "recorded" else group


def describe(study: Series) -> str:
    """Which runs there are, and which of them cannot be trusted."""
    seeds = study.final.groupby("group")["seed"].nunique()
    runs = [_runs(seeds[group], group) for group in study.groups]
    whose = "The recorded study" if study.whose == "recorded" else "Your runs table"
    text = f"{whose} has {prose.joined(runs)}."
    if study.whose == "recorded":
        text += " All had one recipe and one stopping rule, and were tested on the paper's suite."
        text += " The shipped `desk-full` is not among them, since it had other batches and fewer updates."
    if len(study.groups) == 1:
        text += " With one size, the study cannot show what more data does."
    if failing := verdict.failing(study):
        text += (
            f" At least one run of {prose.listing(failing)} fails the controls, so those rates say little."
        )
    return text


def endings(runs: pd.DataFrame) -> str:
    """What stopped the trainings. `runs` has `group updates max_updates`."""
    capped = runs["updates"] >= runs["max_updates"]
    return " ".join(
        f"{'The cap' if at_cap else 'Patience'} ended {_runs(len(rows), group)}, after "
        f"{prose.joined([f'{each:,}' for each in rows['updates'].unique()])} updates."
        for (group, at_cap), rows in runs.groupby(["group", capped], sort=False)
    )


def _runs(count: int, group: object) -> str:
    return f"{count} run{'s' * int(count > 1)} of {prose.listing([str(group)])}"


def beside_the_paper(study: Series, test: str) -> pd.DataFrame:
    published, ours = results.published_rates(test), study.rates(test)
    ours["series"] = [f"{name(study, group)} ({study.whose})" for group in ours["group"]]
    return pd.concat([published.assign(series="paper, " + published["size"]), ours], ignore_index=True)


def change(study: Series, conditions: Sequence[str]) -> str:
    """From each size to the next, with the two sources of doubt apart."""
    values, sentences = study.mean(conditions).reset_index(), []
    for less, more in itertools.pairwise(study.groups):
        found = contrast(values, {more: 1, less: -1})
        first, second = (prose.listing([group]) for group in (less, more))
        sentences.append(f"From {first} to {second}, the mean rate changes by {prose.estimate(found)}.")
        if pd.notna(found.low):
            sentences.append(
                f"Its standard error is {found.sampling:.3f} from the choice of items, and "
                f"{found.seeds:.3f} from that of the seeds."
            )
    return " ".join(sentences)


def over_training(study: Series) -> Figure:
    """The literal rate, in a panel a size."""
    curves = study.curve()
    table = curves.assign(series=curves["data"], model=[name(study, group) for group in curves["group"]])
    figure = plots.curves(table, "step", "value", "model", "updates", "literal rate", units="seed", log=True)
    for group, ax in zip(curves["group"].unique(), figure.axes, strict=True):
        plots.mark_phases(ax, verdict.phases(study, group))
    return figure


def phases(study: Series) -> str:
    """Which phases each size shows."""
    shown = {0: "no clear rise", 2: "a clear rise and no clear fall", 3: "a clear rise and a clear fall"}
    found = [
        f"{prose.listing([group])} "
        + (
            f"shows {shown[len(verdict.phases(study, group))]}"
            if seeds > 1
            else "has one seed, too few to say"
        )
        for group, seeds in study.curve().groupby("group", sort=False)["seed"].nunique().items()
    ]
    return f"Over all idioms, and counting the spread of the seeds: {'; '.join(found)}."
