"""Is an idiom less literal the more often a model has seen it? This measure was committed before the runs.

Four runs differ in how often they see each idiom, and each idiom gets each dose, so it is its own control.
Exposure is the cause if the largest dose lowers the literal rate, with the whole interval below zero.
That counts every idiom that got the dose in full. The same effect over the `passing` ones stands beside it.

A lower literal rate could also come from nonsense. So the idiom counts as learnt only if the largest dose
raises the share of `idiomatic` outcomes too. That was committed after the runs, and before this scoring.

Each run has as many pairs as the size `medium`, and shows each idiom as often as its dose says, or as the
sources allow. The doses rotate, so that over the four runs each idiom gets each.
"""

import dataclasses
import functools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from paradox import System, languages
from paradox.findings import computes, corpus, desk, phases, series, study
from paradox.findings.series import CONTEXTS, RUN
from paradox.io import datasets
from paradox.scoring.paper import literal_keyword
from paradox.scoring.statistics import Estimate, mean
from paradox.suites import generated
from paradox.systems.checkpoint import require_fairseq
from paradox.text.idioms import idioms_in
from paradox.text.sentences import detokenise
from paradox.training import corpus as cleaning
from paradox.training.data import make_once
from paradox.training.desk import prepare, write_split
from paradox.training.recipes import DESK
from paradox.training.run import train

DOSES = (0, 12, 50, 200)  # figurative occurrences in the training text
SIZE, ROTATIONS = "medium", (1, 2, 3, 4)  # a rotation is also its run's seed
_SAMPLE = {"rotations": ROTATIONS}


def dose_of(rotation: int) -> dict[str, int]:
    """Deal the doses out over the idioms in alphabetical order, one place further in each rotation."""
    idioms = sorted(languages.load("nl").idioms)
    return {idiom: DOSES[(place + rotation) % len(DOSES)] for place, idiom in enumerate(idioms)}


def figurative_pairs(plain: pd.DataFrame) -> pd.DataFrame:
    """Find the sources' pairs with one idiom, their `word`, which the translator gave without a keyword.

    They pass the desk corpus's filters, which learn their dictionary from the `plain` pairs.
    """
    files, keywords = datasets.release(), languages.load("nl").idioms
    raw = pd.concat([cleaning.collect(files), cleaning.collect_further()], ignore_index=True)
    raw = raw[idioms_in(raw["english"].map(detokenise), list(keywords)).map(len) == 1]
    reserved = cleaning.reserved_sentences(files) + datasets.magpie_sentences()
    pairs = cleaning.sift(
        pd.concat([raw, plain.assign(machine="")]), reserved, *cleaning.tested_words(files)
    ).pairs
    pairs = pairs[pairs["idioms"].map(len) == 1]
    pairs = pairs.assign(word=pairs["idioms"].str[0])
    figurative = [literal_keyword(row.dutch, keywords[row.word]) is None for row in pairs.itertuples()]
    return pairs.loc[figurative, ["english", "dutch", "origin", "word"]]


@functools.cache
def training_pairs(rotation: int) -> pd.DataFrame:
    """Take each idiom's first pairs up to its dose, and fill up with pairs that have no idiom."""
    full, total = corpus.training_text("full"), len(corpus.training_text(SIZE))
    plain = full[idioms_in(full["english"], list(dose_of(rotation))).map(len) == 0].head(total)
    figurative = figurative_pairs(plain)
    dosed = figurative[figurative.groupby("word").cumcount() < figurative["word"].map(dose_of(rotation))]
    return pd.concat([plain.head(total - len(dosed)), dosed.drop(columns="word")], ignore_index=True)


def trained(rotation: int) -> Path:
    """Return the folder of one run, after training it if it is not finished."""
    data, folder = desk.WORK / f"data-doses-{rotation}", desk.WORK / f"doses-{rotation}"

    def write(to: Path) -> None:
        subwords = (prepare(desk.WORK / "data", DESK, ["full"], None)["full"] / "subwords.model").read_bytes()
        write_split(dataclasses.replace(corpus.cleaned("full"), train=training_pairs(rotation)), subwords, to)

    if not (folder / "model").exists():
        require_fairseq("The finding doses")
        make_once(data, write)
        train(data, DESK, rotation, folder)
    return folder


def last_models(rotations: Sequence[int]) -> list[System]:
    """Load the last model of each run."""
    names = {rotation: f"doses-{rotation}" for rotation in rotations}
    return [
        desk.as_run(desk.kept(name) or trained(each) / "model", SIZE, name) for each, name in names.items()
    ]


@computes("doses-final", 120, sample=_SAMPLE | {"templates": desk.TEMPLATES})
def final(rotations: Sequence[int] = ROTATIONS, templates: desk.Templates = None) -> pd.DataFrame:
    """Count the literal translations of each run's last model."""
    return series.final_counts(last_models(rotations), [desk.of_templates(study.suite("idioms"), templates)])


@computes("doses-controls", 120, sample=_SAMPLE)
def controls(rotations: Sequence[int] = ROTATIONS) -> pd.DataFrame:
    """Say which idioms' keywords each run knows."""
    return series.controls(last_models(rotations), languages.load("nl"))


@computes("doses-outcomes", 120, sample=_SAMPLE)
def outcomes(rotations: Sequence[int] = ROTATIONS) -> pd.DataFrame:
    """List each idiom's shares of literal, idiomatic and other translations, for each run's last model."""
    idioms = study.checkpoint_suite()
    return pd.concat(
        phases.outcomes(run, idioms).assign(seed=run.row["seed"]) for run in last_models(rotations)
    )


@computes("doses-idioms", 30)
def occurrences(rotations: Sequence[int] = ROTATIONS) -> pd.DataFrame:
    """Count how often each run's training text has each idiom, as `occurrences`, beside its `dose`."""
    rows = []
    for rotation in rotations:
        seen = Counter(idioms_in(training_pairs(rotation)["english"], list(dose_of(rotation))).explode())
        rows += [(idiom, dose, seen[idiom], SIZE, rotation) for idiom, dose in dose_of(rotation).items()]
    return pd.DataFrame(rows, columns=["word", "dose", "occurrences", *RUN])


@computes("doses-examples", 120, sample=_SAMPLE)
def examples(rotations: Sequence[int] = ROTATIONS) -> pd.DataFrame:
    """Show what each run makes of a sentence of our own for each idiom."""
    idioms = generated.idioms(languages.load("nl"))
    own = pd.DataFrame({"word": idioms["idiom"], "source": idioms["quotation"] + "."})
    return pd.concat(
        own.assign(translation=run.translate(list(own["source"])), group=SIZE, seed=run.row["seed"])
        for run in last_models(rotations)
    )


def in_full(idioms: pd.DataFrame) -> pd.DataFrame:
    """Keep the rows of `idioms` for which the sources had as many pairs as the dose asks."""
    return idioms[idioms["occurrences"] == idioms["dose"]]


def by_dose(clusters: pd.DataFrame, idioms: pd.DataFrame) -> pd.DataFrame:
    """Average the paper's three contexts: `word dose value`, where the idiom got its dose in full.

    `clusters` has `seed data cluster value`, and `idioms` has `seed word dose occurrences`.
    """
    rows = clusters[clusters["data"].isin(CONTEXTS)].rename(columns={"cluster": "word"})
    rows = rows.merge(in_full(idioms), on=["seed", "word"])
    return rows.groupby(["word", "dose"], as_index=False)["value"].mean()


def passing(idioms: pd.DataFrame, controls: pd.DataFrame) -> pd.DataFrame:
    """Keep the rows of `idioms` whose run passes that idiom's control. `controls` has `seed word known`."""
    passed = controls.loc[controls["known"] == 1, ["seed", "word"]]
    return idioms.merge(passed, on=["seed", "word"])


def paired(table: pd.DataFrame, dose: int, values: str = "value") -> pd.DataFrame:
    """Set `values` at dose 0 beside those at `dose`, with a row for each idiom that has both."""
    return table.pivot(index="word", columns="dose", values=values).reindex(columns=[0, dose]).dropna()


def effect(table: pd.DataFrame, dose: int) -> Estimate:
    """Estimate how far `dose` moves the literal rate from that at dose 0, paired by idiom."""
    both = paired(table, dose)
    return mean(both[dose] - both[0])
