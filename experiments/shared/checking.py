"""What an experiment's `check(name, random)` needs to compute a sample of one of its records again.

A check says what it compared, or raises one of these two errors.
"""

import dataclasses
from collections.abc import Sequence
from random import Random

import numpy as np
import pandas as pd

from experiments.shared import kept
from paradox import evaluation, suites, systems
from paradox.evaluation.quality import TOLERANCE, quality
from paradox.sources import parallel
from paradox.suites import Suite
from paradox.systems import System

# Processors round differently, which now and then tips a beam search.
FLIPS_A_CELL, SHARE_OF_FLIPS = 2, 0.01
SAMPLE = 300  # items of a run, at least


class Mismatch(Exception):
    """The record differs from what is computed now."""


class Unavailable(Exception):
    """What the record was made from is not here."""


def expect(
    recorded: pd.DataFrame, now: pd.DataFrame, keys: Sequence[str], tolerance: float = 0
) -> pd.DataFrame:
    """Require each row of `now` in the record, with numbers within `tolerance`. Returns the differences."""
    recorded, now = (each.astype(dict.fromkeys(keys, str)).set_index(list(keys)) for each in (recorded, now))
    if now.empty or not now.index.isin(recorded.index).all():
        raise Mismatch(f"it lacks the row {now.index.difference(recorded.index)[:1].tolist()}")
    recorded, now = recorded.loc[now.index, now.columns].astype(float), now.astype(float)
    wrong = ~np.isclose(recorded, now, rtol=0, atol=tolerance + 1e-9, equal_nan=True)
    for row, column in zip(*np.nonzero(wrong), strict=True):
        was, found = recorded.iat[row, column], now.iat[row, column]
        raise Mismatch(f"{now.columns[column]} of {now.index[row]} is {was:g} there, and {found:g} now")
    return now - recorded


def expect_counts(recorded: pd.DataFrame, now: pd.DataFrame, keys: list[str]) -> str:
    """Require the `hits` and `n` of some cells, but for a few verdicts."""
    now = now.groupby(keys, as_index=False)[["hits", "n"]].sum()
    changed = expect(recorded, now, keys, FLIPS_A_CELL).abs().sum().max()
    if changed > FLIPS_A_CELL + SHARE_OF_FLIPS * now["n"].sum():
        raise Mismatch(f"{changed:g} of {now['n'].sum()} verdicts differ")
    return f"{now['n'].sum()} items"


def expect_cells(recorded: pd.DataFrame, system: System, suite: Suite, random: Random) -> str:
    """Translate some of one run's cells again, and judge them by the paper's rules."""
    keys = [key for key in ("condition", "data", "template", "word") if recorded[key].ne("").any()]
    recorded = recorded.astype(dict.fromkeys(keys, str)).sample(frac=1, random_state=random.randrange(2**32))
    items = recorded["n"] + recorded["excluded"]
    chosen = recorded[items.cumsum() - items < SAMPLE].set_index(keys).index
    own = dataclasses.replace(suite, items=suite.items[suite.items.set_index(keys).index.isin(chosen)])
    if own.items.groupby(keys).ngroups < len(chosen):
        raise Mismatch("it has cells that the suite lacks")
    return expect_counts(recorded, evaluation.run(system, own, "paper").counts, keys)


def expect_translations(system: System, english: Sequence[str], recorded: Sequence[str]) -> str:
    """Require these translations, but for a few."""
    changed = [
        pair for pair in zip(recorded, system.translate(list(english)), strict=True) if len(set(pair)) > 1
    ]
    if len(changed) > 1 + SHARE_OF_FLIPS * len(english):
        raise Mismatch(f"{len(changed)} translations differ, such as {changed[0][0]!r} and {changed[0][1]!r}")
    return f"{len(english)} translations, of {system.name}"


def expect_bleu(recorded: float, system: System) -> str:
    """Require this BLEU on FLORES."""
    now = quality(system, parallel.test_set("flores"))[0]["bleu"]
    if abs(now - recorded) > TOLERANCE:
        raise Mismatch(f"the BLEU of {system.name} is {recorded:.2f} there, and {now:.2f} now")
    return f"BLEU on FLORES, of {system.name}"


def part(suite: Suite, column: str, count: int, random: Random) -> Suite:
    """Keep the items of some templates or words."""
    chosen = random.sample(sorted(set(suite.items[column])), count)
    return dataclasses.replace(suite, items=suite.items[suite.items[column].isin(chosen)])


def signed_suite(signed: dict, test: str) -> Suite:
    """Load the suite that a signature names."""
    suite = suites.load(signed["suite"], size=signed["size"], seed=signed["seed"], tests=[test])
    if suite.signature()["suite_hash"] != signed["suite_hash"]:
        raise Mismatch("its suite has other items now")
    return suite


def kept_model(weights_sha256: str) -> System:
    """Load the model with those weights."""
    if not (folder := kept.by_hash().get(weights_sha256)):
        raise Mismatch(f"no model has its weights, {weights_sha256[:12]}")
    return dataclasses.replace(systems.load(f"ct2:{folder}"), name=folder.name)


def require_download(model: str) -> None:
    """Give up unless a Hugging Face model is here."""
    from huggingface_hub import try_to_load_from_cache

    if not try_to_load_from_cache(model.removeprefix("hf:"), "config.json"):
        raise Unavailable(f"{model} has not been downloaded")
