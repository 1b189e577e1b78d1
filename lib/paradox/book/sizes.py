"""The chapters' figures and sentences on training sizes and seeds."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from paradox.book import plots, prose
from paradox.book.measurement import papers_rates
from paradox.findings import series, verdict, whose
from paradox.findings.series import RUN, Series
from paradox.io.files import write_table
from paradox.scoring.statistics import DIFFERENCE, contrast, mean

_PANELS = {
    "s1_prime": "Consistency: a noun",
    "sentence": "Consistency: a synonym",
    "literal": "Literal rate of idioms",
}


def name(study: Series, group: str) -> str:
    """Name a group for a legend. A size stands for several runs, and so is not called after a model."""
    return f"ours, {study.label(group)}" if study.is_ours else group


def describe(study: Series) -> str:
    """Say which runs there are, and which of them cannot be trusted."""
    seeds = study.final.groupby("group")["seed"].nunique()
    runs = prose.joined([_runs(seeds[group], study.label(group)) for group in study.groups])
    if study.is_ours:
        text = f"We name each size by its number of training pairs, and trained {runs}. All had the same"
        text += " recipe and stopping rule. We tested them on the paper's sentences, by the paper's rules."
    else:
        text = f"Your runs table has {runs}. To stand beside the paper's, they are judged by its rules."
    if len(study.groups) == 1:
        text += " With one size, the study cannot show what more data does."
    if failing := [study.label(group) for group in verdict.failing(study)]:
        text += f" At least one run of {prose.listing(failing)} fails the controls: it mistranslates most"
        text += ' of [a list of plain words](../glossary.md "control"), so its rates say little.'
    return text


def endings(runs: pd.DataFrame) -> str:
    """Say what stopped the trainings. `runs` has `group updates max_updates`."""
    capped = runs["updates"] >= runs["max_updates"]
    return " ".join(
        f"{'The limit on updates' if at_cap else 'Early stopping'} ended {_runs(len(rows), group)}, after "
        f"{prose.joined([f'{each:,}' for each in rows['updates'].unique()])} updates."
        for (group, at_cap), rows in runs.groupby(["group", capped], sort=False)
    )


def _runs(count: int, group: object) -> str:
    return f"{prose.count(count, 'run')} of {prose.listing([str(group)])}"


def beside_the_paper(study: Series, test: str) -> pd.DataFrame:
    """Return the paper's rates and then the study's, with a `series` a size."""
    ours = study.rates(test)
    ours["series"] = [f"{name(study, group)} ({study.whose})" for group in ours["group"]]
    return pd.concat([papers_rates(test), ours], ignore_index=True)


def one_curve() -> tuple[Figure, pd.DataFrame]:
    """Draw the book's main figure: three rates against training pairs. Also returns its points."""
    halves, studies = [], {f"ours ({whose('study')})": series.of_finding(), "the paper's": series.authors()}
    for models, study in studies.items():
        rows = study.clusters[
            study.clusters["condition"].isin(_PANELS) & study.clusters["data"].isin(series.CONTEXTS)
        ]
        runs = rows.groupby(["condition", "data", *RUN], sort=False, as_index=False)["value"].mean()
        halves.append(runs.assign(models=models, pairs=runs["group"].map(study.pairs)))
    order = {condition: place for place, condition in enumerate(_PANELS)}
    table = pd.concat(halves)
    table = table.sort_values("condition", key=lambda each: each.map(order), kind="stable", ignore_index=True)
    return plots.scaling(table.assign(change=table["condition"].map(_PANELS)), "change"), table


def write_main_figure(folder: Path) -> None:
    """Write the main figure, for the README and the book's first page."""
    plots.use_style()
    figure, points = one_curve()
    figure.savefig(folder / "one-curve.png")
    (folder / "main-figure-narrow.png").write_bytes(plots.narrow(figure))
    write_table(folder / "one-curve.tsv", points)


def change(study: Series, conditions: Sequence[str]) -> str:
    """Say how the mean of those conditions changes from each size to the next."""
    values, sentences = study.mean(conditions).reset_index(), []
    for less, more in itertools.pairwise(study.groups):
        found, note = contrast(values, {more: 1, less: -1}), ""
        if pd.isna(found.low):
            by_cluster = values.groupby(["group", "cluster"])["value"].mean()
            found = mean(by_cluster.get(more, pd.Series()) - by_cluster.get(less, pd.Series()))
            note = " With only one seed, that interval covers just the choice of items."
        first, second = (prose.listing([study.label(group)]) for group in (less, more))
        found = found.within(*DIFFERENCE)
        sentences.append(f"From {first} to {second}, it changes by {prose.estimate(found)}.{note}")
    rate = "literal rate" if "literal" in conditions else "consistency"
    opening = f"Take the {rate} of each training size, as a mean over all kinds of test sentence."
    return " ".join([opening, *sentences]) if sentences else ""


def over_training(study: Series) -> Figure:
    """Draw the literal rate over training, in one panel per size."""
    curves = study.curve()
    table = curves.assign(series=curves["data"], model=[name(study, group) for group in curves["group"]])
    figure = plots.curves(table, "step", "value", "model", "updates", "literal rate", units="seed", log=True)
    for group, ax in zip(curves["group"].unique(), figure.axes, strict=True):
        plots.mark_phases(ax, verdict.phases(study, group))
    return figure


def phases(study: Series) -> str:
    """Say which phases each size shows."""
    shown = {0: "no clear rise", 2: "a clear rise and no clear fall", 3: "a clear rise and a clear fall"}
    found = defaultdict(list)
    for group, seeds in study.curve().groupby("group", sort=False)["seed"].nunique().items():
        finding = shown[len(verdict.phases(study, group))] if seeds > 1 else "too few seeds to tell"
        found[finding].append(study.label(group))
    sentences = [f"For {prose.listing(groups)}, we find {finding}." for finding, groups in found.items()]
    return " ".join(["We call a change clear if its 95% interval excludes zero.", *sentences])
