"""As `recompute`, for the records of the chapters beyond the paper."""

import dataclasses
from random import Random

import pandas as pd

from experiments.recompute import (
    FLIPS_A_CELL,
    SHARE_OF_FLIPS,
    Mismatch,
    cleaned_corpus,
    expect,
    kept_folders,
    kept_model,
)
from experiments.record import flips as flips_recorder
from experiments.record import remedies as remedies_recorder
from experiments.record import usage as usage_recorder
from experiments.remedies import REMEDIES
from paradox import evaluation, suites, systems
from paradox.evaluation.quality import TOLERANCE, quality
from paradox.sources import parallel
from paradox.study import flips, results
from paradox.suites import Suite, magpie
from paradox.systems.system import System
from paradox.training.recipes import TRAIN_SIZES


def _part(suite: Suite, column: str, count: int, random: Random) -> Suite:
    """Keep the items of some templates or words."""
    chosen = random.sample(sorted(set(suite.items[column])), count)
    return dataclasses.replace(suite, items=suite.items[suite.items[column].isin(chosen)])


def _expect_counts(recorded: pd.DataFrame, now: pd.DataFrame, keys: list[str]) -> int:
    changed = expect(recorded, now[[*keys, "hits", "n"]], keys, FLIPS_A_CELL).abs().sum().max()
    if changed > FLIPS_A_CELL + SHARE_OF_FLIPS * now["n"].sum():
        raise Mismatch(f"{changed:g} of {now['n'].sum()} verdicts differ")
    return int(now["n"].sum())


def usage_counts(name: str, random: Random) -> str:
    recorded, keys = results.recorded(name), ["model", "language", "rules", "condition", "word"]
    language, model = random.choice(list(magpie.CONJUNCTIONS)), f"desk-{random.choice(TRAIN_SIZES)}"
    now = usage_recorder.measured(usage_recorder.published(language), language)
    expect(recorded, now, keys)
    suite = _part(
        suites.load("magpie", size=results.signature(name)["items_a_cell"]["desk"]), "word", 15, random
    )
    now = evaluation.run(systems.load(model), suite, "paper").counts
    items = _expect_counts(recorded, now.assign(model=model, language="nl", rules="paper"), keys)
    return f"all of OPUS-MT in {language}, and {items} items of {model}"


def usage_exposure(name: str, _: Random) -> str:
    now = usage_recorder.exposure({"full": cleaned_corpus(False).train["english"]})
    expect(results.recorded(name), now, ["size", "word"])
    return f"{len(now)} idioms, in the corpus cleaned anew"


def flip_margins(name: str, random: Random) -> str:
    size, keys = random.choice(TRAIN_SIZES[1:]), ["size", "condition", "template", "word", "line"]
    now = flips.measure(systems.load(f"desk-{size}"), _part(flips.suite(), "template", 1, random))
    recorded, now = (
        each.astype({"template": str}) for each in (results.recorded(name), now.assign(size=size))
    )
    both = now.merge(recorded, "left", keys, suffixes=("", "_recorded")).set_index(keys)
    measures = now.columns.difference(keys)
    was, found = (
        both[columns].astype(float).fillna(-1e9).to_numpy() for columns in (measures + "_recorded", measures)
    )
    differing = int((abs(was - found) > 0.02).any(axis=1).sum())
    if differing > FLIPS_A_CELL + SHARE_OF_FLIPS * len(now):
        raise Mismatch(f"{differing} of {len(now)} items have other numbers now")
    return f"{len(now)} items, of desk-{size}"


def flip_searches(name: str, random: Random) -> str:
    size, suite = random.choice(TRAIN_SIZES), _part(flips.suite(), "template", 1, random)
    now = pd.concat(flips_recorder.searched(size, search, suite) for search in ("greedy", "beam 5"))
    items = _expect_counts(results.recorded(name), now, ["size", "search", "condition", "template"])
    return f"{items} items, of desk-{size}; sampling cannot be repeated"


def remedy_counts(name: str, random: Random) -> str:
    system = remedies_recorder.system_of(random.choice(list(REMEDIES)))
    now = remedies_recorder.counts(
        system, _part(remedies_recorder.suite("systematicity"), "template", 2, random)
    )
    recorded = results.recorded(name).query("test == 'systematicity'")
    return f"{_expect_counts(recorded, now, ['system', 'condition', 'template'])} items, for {system.name}"


def remedy_bleu(name: str, random: Random) -> str:
    test_set = parallel.test_set("flores")
    system = remedies_recorder.system_of(random.choice(list(REMEDIES)))
    now = pd.DataFrame([{"system": system.name, "bleu": quality(system, test_set)[0]["bleu"]}])
    expect(results.recorded(name), now, ["system"], TOLERANCE)
    return f"BLEU on FLORES, for {system.name}"


def _joined_run(random: Random) -> tuple[System, dict[str, object]]:
    """Choose a run whose weights were kept. Returns it as a system, and its `group` and `seed`."""
    runs = results.recorded("joined-quality")
    row = random.choice(list(runs[runs["weights_sha256"].isin(list(kept_folders()))].itertuples()))
    return kept_model(row.weights_sha256), {"group": row.group, "seed": row.seed}


def joined_counts(name: str, random: Random) -> str:
    system, run = _joined_run(random)
    suite = _part(remedies_recorder.suite("systematicity"), "template", 2, random)
    now = remedies_recorder.counts(system, suite).assign(**run)
    recorded = results.recorded(name).query("test == 'systematicity'")
    items = _expect_counts(recorded, now, [*run, "condition", "template"])
    return f"{items} items, for seed {run['seed']} of {run['group']}"


def joined_bleu(name: str, random: Random) -> str:
    system, run = _joined_run(random)
    now = pd.DataFrame([run | {"bleu": quality(system, parallel.test_set("flores"))[0]["bleu"]}])
    expect(results.recorded(name), now, list(run), TOLERANCE)
    return f"BLEU on FLORES, for seed {run['seed']} of {run['group']}"
