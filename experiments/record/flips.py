"""Record each size's margins on the generated suite, and its consistency under three searches.

    python -m experiments.record.flips

`paradox.study.flips` has the measures and the bars. Sampling has no seed, so its counts vary a little.
"""

import pandas as pd

from experiments.record.store import save
from paradox import evaluation, systems
from paradox.study import flips
from paradox.suites import Suite
from paradox.training.recipes import TRAIN_SIZES


def searched(size: str, search: str, suite: Suite) -> pd.DataFrame:
    """Return `size search condition template hits n`."""
    system = systems.load(f"desk-{size}", **flips.SEARCHES[search])  # type: ignore[arg-type]
    counts = evaluation.run(system, suite, "paper").counts.assign(size=size, search=search)
    return counts.groupby(["size", "search", "condition", "template"], as_index=False)[["hits", "n"]].sum()


def main() -> None:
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


if __name__ == "__main__":
    main()
