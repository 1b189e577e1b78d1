"""Record each size's margins on the generated suite, and its consistency under three searches.

    python -m experiments.flips [seeds]

`paradox.study.flips` has the measures and the bars. Sampling has no seed, so its counts vary a little.
"""

import math
import sys
from random import Random

import pandas as pd

from experiments import confirmation
from experiments.shared import checking
from experiments.shared.store import save
from paradox import evaluation, systems
from paradox.study import flips, results
from paradox.suites import Suite
from paradox.systems import System
from paradox.training.recipes import TRAIN_SIZES


def searched(size: str, search: str, suite: Suite) -> pd.DataFrame:
    """Return `size search condition template hits n`."""
    system = systems.load(f"desk-{size}", **flips.SEARCHES[search])  # type: ignore[arg-type]
    counts = evaluation.run(system, suite, "paper").counts.assign(size=size, search=search)
    return counts.groupby(["size", "search", "condition", "template"], as_index=False)[["hits", "n"]].sum()


def medians(system: System, suite: Suite) -> pd.DataFrame:
    """Return a model's median lead and shift in each template: `cluster part_lead shift`."""
    items = flips.measure(system, suite)
    found = {column: flips.by_template(items[column], items, "median") for column in ("part_lead", "shift")}
    return pd.DataFrame(found).round(3).rename_axis("cluster").reset_index()


def of_run(run: tuple[str, int], suite: Suite) -> pd.DataFrame:
    """Return the `medians` of a kept run, with its `group seed`."""
    return medians(checking.kept_model(confirmation.runs()[run]), suite).assign(group=run[0], seed=run[1])


def record_seeds() -> None:
    table = pd.concat(of_run(run, flips.suite()) for run in confirmation.runs())
    save("flips-seeds", table, {"items_a_cell": flips.ITEMS_A_CELL})


def record() -> None:
    suite, models = flips.suite(), {size: systems.load(f"desk-{size}") for size in TRAIN_SIZES}
    signed = {"items_a_cell": flips.ITEMS_A_CELL}
    signed |= {"weights_sha256": {size: each.settings["weights_sha256"] for size, each in models.items()}}
    items = pd.concat(flips.measure(system, suite).assign(size=size) for size, system in models.items())
    save("flips-items", items.round(3), signed)
    save(
        "flips-search",
        pd.concat(searched(size, search, suite) for size in models for search in flips.SEARCHES),
        signed,
    )


def check(name: str, random: Random) -> str:
    size, suite = random.choice(TRAIN_SIZES[1:]), checking.part(flips.suite(), "template", 1, random)
    if name == "flips-seeds":
        now = of_run(run := random.choice(list(confirmation.runs())), suite)
        checking.expect(results.recorded(name), now, ["group", "seed", "cluster"], tolerance=0.05)
        return f"a template, of {run[0]}-seed{run[1]}"
    if name == "flips-search":  # of which sampling cannot be repeated
        now = pd.concat(searched(size, search, suite) for search in ("greedy", "beam 5"))
        keys = ["size", "search", "condition", "template"]
        return f"{checking.expect_counts(results.recorded(name), now, keys)}, of desk-{size}"
    now = flips.measure(systems.load(f"desk-{size}"), suite).assign(size=size)
    keys = ["size", "condition", "template", "word", "line"]
    gaps = checking.expect(results.recorded(name).fillna(-1e9), now.fillna(-1e9), keys, tolerance=math.inf)
    differing = int((gaps.abs() > 0.02).any(axis=1).sum())
    if differing > checking.FLIPS_A_CELL + checking.SHARE_OF_FLIPS * len(now):
        raise checking.Mismatch(f"{differing} of {len(now)} items have other numbers now")
    return f"{len(now)} items, of desk-{size}"


if __name__ == "__main__":
    record_seeds()
    if sys.argv[1:] != ["seeds"]:
        record()
