import dataclasses

import pandas as pd

from paradox.book import sizes
from paradox.findings import series


def test_a_run_at_its_cap_is_told_apart():
    runs = pd.DataFrame({"group": ["a", "a", "b"], "updates": [900, 1100, 2000], "max_updates": 2000})
    assert sizes.endings(runs) == (
        "Early stopping ended 2 runs of *a*, after 900 and 1,100 updates. "
        "The limit on updates ended 1 run of *b*, after 2,000 updates."
    )


def test_a_size_is_named_when_one_of_its_seeds_fails_the_controls():
    study = series.of_finding()
    able = study.controls.assign(known=1)
    assert "controls" not in sizes.describe(dataclasses.replace(study, controls=able))
    able.loc[(able["group"] == "medium") & (able["seed"] == 2), "known"] = 0
    assert "one run of *44k* fails the controls" in sizes.describe(dataclasses.replace(study, controls=able))
