"""Does a late word change what today's translators wrote before it?

We knew the Spanish rates, and committed these claims and bars before computing any on the Czech or
labelling any pair. A cluster is an opening.
"""

import dataclasses
from collections import defaultdict

import pandas as pd

from paradox import evaluation, suites, systems
from paradox.scoring import rates
from paradox.scoring.statistics import SHARE, Estimate, correlation, mean
from paradox.sources import outputs
from paradox.study import results
from paradox.study.verdict import Part
from paradox.training.recipes import TRAIN_SIZES

LANGUAGES = {"es": "Spanish", "cs": "Czech"}
CHAT_MODELS, SERVICES = ("GPT-4", "Claude-3.5"), ("ONLINE-A", "ONLINE-G")
SAMPLER = "Unbabel-Tower70B"  # whose rate says nothing of context
OFTEN, NEARLY_ALWAYS, ALIKE = 0.2, 0.95, 0.5  # two shares of pairs, and a rank correlation
LABELLED = 240  # failing pairs, drawn equally from both languages
WMT = [(system, code) for code in LANGUAGES for system in outputs.systems(code)]
DUTCH = [(system, "nl") for system in (*outputs.systems("nl"), *(f"desk-{size}" for size in TRAIN_SIZES))]


def judged(system: str, language: str) -> evaluation.Evaluation:
    """Test a published output, or a model of ours, on the suite that has that language."""
    name = system if system in systems.shipped() else f"published:{system}"
    loaded = dataclasses.replace(systems.load(name, language), name=system)
    return evaluation.run(loaded, suites.load("winomt" if language == "nl" else "wmt24", language), "audited")


def measure(system: str, language: str) -> pd.DataFrame:
    """Return a row an opening, with the counts of its pairs."""
    counts = judged(system, language).counts.groupby(["system", "word"], sort=False, as_index=False)
    return counts[["hits", "n", "excluded"]].sum().assign(language=language)


def measure_all() -> pd.DataFrame:
    """Return the rows of `measure` for every system."""
    return pd.concat(measure(*each) for each in WMT + DUTCH)


def repeats(system: str, language: str) -> float:
    """Return how often a source that came more than once got the same translation each time."""
    given = defaultdict(list)
    for english, translation in outputs.lines(system, language):
        given[english].append(translation)
    return float(pd.Series([len(set(each)) == 1 for each in given.values() if len(each) > 1]).mean())


def summary(counts: pd.DataFrame) -> pd.DataFrame:
    """Return the rate of each `system` and `language`, from rows of `measure`. An opening is a cell."""
    cells = counts.assign(test="own", condition=counts["language"], data="own", template="")
    found = rates.summarise(cells.assign(empty=0, copied=0, constant=0), withhold=False)
    return found.rename(columns={"condition": "language"}).drop(columns=["test", "data"])


def causes() -> pd.Series:
    """Return the share of each label among the failing pairs that were read, with its interval."""
    labels = results.recorded("today-labels")["label"]
    return pd.Series({name: mean(labels == name).within(*SHARE) for name in labels.value_counts().index})


def claims(counts: pd.DataFrame) -> dict[str, list[Part]]:
    """Measure the parts of each claim, on the Czech."""
    found = summary(counts).set_index(["language", "system"])
    czech, both = found.loc["cs"], found["value"].unstack(0)[list(LANGUAGES)].dropna()

    def kept(system: str) -> Estimate:
        return Estimate(*czech.loc[system, ["value", "low", "high"]])

    def changed(system: str) -> Estimate:
        return Estimate(*(1 - czech.loc[system, ["value", "high", "low"]]))

    labels = results.recorded("today-labels")["label"]
    return {
        "chat_models": [Part(f"share changed, {each}", changed(each), OFTEN) for each in CHAT_MODELS],
        "services": [Part(f"share kept, {each}", kept(each), NEARLY_ALWAYS) for each in SERVICES],
        "same_order": [Part("rank correlation", correlation(both["es"], both["cs"], ranks=True), ALIKE)],
        "not_gender": [Part("share with no change of gender", mean(labels != "gender").within(*SHARE), 0.5)],
    }
