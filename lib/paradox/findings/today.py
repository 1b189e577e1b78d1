"""Does a late word change what the translators of 2024 wrote before it?

We knew the Spanish rates, and committed these claims and thresholds before computing any on the Czech or
labelling any pair. A cluster is an opening.

The labeller of the `sample` reads the two openings. The label is `gender` if any word changes its grammatical
gender for a person. It is else `error` if one opening says something wrong, or loses something, that the
other has right. It is else `rewording`.

A second run might have changed an opening too. `guesses` separates that noise from the word's effect. It was
written on the Spanish, and the claim `context` was committed before it was run on the Czech.
"""

import dataclasses
from collections.abc import Sequence

import numpy as np
import pandas as pd

from paradox import Evaluation, load_suite, load_system, systems
from paradox.evaluation import run
from paradox.findings import computes, labels, read
from paradox.findings.verdict import NOTICEABLE, Part
from paradox.io import datasets
from paradox.scoring import statistics
from paradox.scoring.statistics import SHARE, Estimate, correlation, mean
from paradox.text.sentences import draw, words
from paradox.training.recipes import TRAIN_SIZES

LANGUAGES = {"es": "Spanish", "cs": "Czech"}
CHAT_MODELS, SERVICES = ("GPT-4", "Claude-3.5"), ("ONLINE-A", "ONLINE-G")
SAMPLER = "Unbabel-Tower70B"  # whose rate says nothing of context
OFTEN, NEARLY_ALWAYS, ALIKE = 0.2, 0.95, 0.5  # two shares of pairs, and a rank correlation
REPEATS_ITSELF = 0.9  # the share of repeated sentences to which a system gives the same translation
LABELLED = 240  # failing pairs, drawn equally from both languages
WMT = [(system, code) for code in LANGUAGES for system in datasets.published_systems(code)]
DUTCH = [
    (system, "nl")
    for system in (*datasets.published_systems("nl"), *(f"desk-{size}" for size in TRAIN_SIZES))
]


def judged(system: str, language: str) -> Evaluation:
    """Test a published output, or a model of ours, on the suite that has that language."""
    name = system if system in systems.shipped() else f"published:{system}"
    loaded = dataclasses.replace(load_system(name, language), name=system)
    return run(loaded, load_suite("winomt" if language == "nl" else "wmt24", language), "audited")


@computes("today-counts", 5, sample={"tested": WMT})
def measure(tested: Sequence[tuple[str, str]] = (*WMT, *DUTCH)) -> pd.DataFrame:
    """Count the pairs of each opening, for each system and language."""
    tables = [judged(system, code).counts.assign(language=code) for system, code in tested]
    by_opening = pd.concat(tables).groupby(["system", "language", "word"], sort=False, as_index=False)
    return by_opening[["hits", "n", "excluded"]].sum()


@computes("today-repeats", 1, sample={"tested": WMT})
def repeats(tested: Sequence[tuple[str, str]] = WMT) -> pd.DataFrame:
    """Find how often a source that came more than once got the `same` translation each time."""
    rows = []
    for system, code in tested:
        given = pd.DataFrame(datasets.published_lines(system, code)).groupby(0)[1].agg(["size", "nunique"])
        rows.append((system, code, (given.query("size > 1")["nunique"] == 1).mean()))
    return pd.DataFrame(rows, columns=["system", "language", "same"])


def guesses(changed: pd.DataFrame) -> pd.Series:
    """Guess which of a pair's two openings came with which late word. Right is 1, wrong 0, and a tie 0.5.

    `changed` has a row for each pair whose opening changed: its `cluster`, the two late words in `late`, and
    the two translated openings in `openings`. The guess is a vote by the words that each late word brought
    into the openings of the other clusters. Noise cannot know the late word, so it is guessed right half of
    the time.
    """
    votes = []
    for pair in changed.itertuples():
        first, second = (set(words(opening)) for opening in pair.openings)
        for late, own, other in ((pair.late[0], first, second), (pair.late[1], second, first)):
            votes += [(pair.Index, pair.cluster, late, word, +1) for word in own - other]
            votes += [(pair.Index, pair.cluster, late, word, -1) for word in other - own]
    table = pd.DataFrame(votes, columns=["pair", "cluster", "late", "word", "sign"])
    everywhere = table.groupby(["late", "word"])["sign"].transform("sum")
    in_own_cluster = table.groupby(["cluster", "late", "word"])["sign"].transform("sum")
    support = (table["sign"] * (everywhere - in_own_cluster)).groupby(table["pair"]).sum()
    return (np.sign(support.reindex(changed.index, fill_value=0)) + 1) / 2


@computes("today-guesses", 5, sample={"tested": WMT})
def guessed(tested: Sequence[tuple[str, str]] = WMT) -> pd.DataFrame:
    """Count, for each opening, its `n` pairs, those that `changed`, and those that are guessed `right`."""
    tables = []
    for system, code in tested:
        items = judged(system, code).items.dropna(subset="verdict")
        changed = items[items["reason"].str.startswith("The opening")]
        openings = changed["reason"].str.removeprefix("The opening: ").str.split("” against “")
        late = list(map(_late_words, changed["source"], changed["variant"]))
        right = guesses(changed.assign(cluster=changed["word"], late=late, openings=openings))
        items = items.assign(system=system, language=code, n=1, changed=1 - items["verdict"], right=right)
        # A pair that fails for another reason, such as an empty translation, can only be guessed blindly.
        items["right"] = items["right"].fillna(items["changed"] / 2)
        tables.append(items.groupby(["system", "language", "word"])[["n", "changed", "right"]].sum())
    return pd.concat(tables).reset_index()


def _late_words(source: str, variant: str) -> tuple[str, str]:
    aligned = zip(source.split(), variant.split(), strict=True)
    return next((own, other) for own, other in aligned if own != other)


def bounds(openings: pd.DataFrame) -> tuple[Estimate, Estimate]:
    """Return the least and the most pairs that the late word can have changed, from rows of `guessed`.

    If the word causes a share s of the changes, at most (1 + s) / 2 of them can be guessed right.
    """
    least = (2 * openings["right"] - openings["changed"]) / openings["n"]
    return mean(least), mean(openings["changed"] / openings["n"]).within(*SHARE)


def sample() -> pd.DataFrame:
    """Draw from all failing pairs of a language, apart from those of the system that samples."""
    tables = [judged(*each).items.assign(language=each[1]) for each in WMT if each[0] != SAMPLER]
    failing = pd.concat(tables).query("verdict == 0 and reason.str.startswith('The opening')")
    drawn = failing.groupby("language").sample(LABELLED // 2, random_state=1)
    ids = [
        f"i{draw(*row):.12f}".replace("0.", "") for row in drawn[["system", "language", "template"]].values
    ]
    return drawn.assign(id=ids).sort_values(["language", "id"])


def summary(counts: pd.DataFrame) -> pd.DataFrame:
    """Return the rate of each `system` and `language`, from rows of `measure`. An opening is a cell."""
    rows = []
    for key, openings in counts.groupby(["system", "language"], sort=False):
        scored = openings[openings["n"] > 0]
        shares, n = (scored["hits"] / scored["n"]).to_numpy(), int(scored["n"].sum())
        low, high = statistics.interval(shares, scored["word"].to_numpy(), n)
        rows.append((*key, shares.mean(), low, high, n, openings["excluded"].sum()))
    return pd.DataFrame(rows, columns=["system", "language", "value", "low", "high", "n", "excluded"])


def causes() -> pd.DataFrame:
    """Count each label (columns) among the failing pairs that were read, for three groups of systems."""
    given, noisy = labels("today"), read("today-repeats").query("same < @REPEATS_ITSELF")["system"]
    group = pd.Series("the other systems", given.index)
    group[given["system"].isin(CHAT_MODELS)] = " and ".join(CHAT_MODELS)
    group[given["system"].isin(noisy)] = "systems whose output varies between runs"
    return pd.crosstab(group.rename("systems"), given["label"]).rename_axis(columns=None)


def claims(counts: pd.DataFrame) -> dict[str, list[Part]]:
    """Measure the parts of each claim, on the Czech."""
    found = summary(counts).set_index(["language", "system"])
    czech, both = found.loc["cs"], found["value"].unstack(0)[list(LANGUAGES)].dropna()

    def kept(system: str) -> Estimate:
        return Estimate(*czech.loc[system, ["value", "low", "high"]])

    def changed(system: str) -> Estimate:
        return Estimate(*(1 - czech.loc[system, ["value", "high", "low"]]))

    def caused(system: str) -> Estimate:
        return bounds(guessed_in_czech[guessed_in_czech["system"] == system])[0]

    guessed_in_czech = read("today-guesses").query("language == 'cs'")
    order = correlation(both["es"], both["cs"], ranks=True)
    not_gender = mean(labels("today")["label"] != "gender").within(*SHARE)
    return {
        "chat_models": [Part(f"share changed by {each}", changed(each), OFTEN) for each in CHAT_MODELS],
        "context": [Part(f"lower bound for {each}", caused(each), NOTICEABLE) for each in CHAT_MODELS],
        "services": [Part(f"share kept by {each}", kept(each), NEARLY_ALWAYS) for each in SERVICES],
        "same_order": [Part("rank correlation of the systems' rates", order, ALIKE)],
        "not_gender": [Part("share of changes that are not of gender", not_gender, 0.5)],
    }
