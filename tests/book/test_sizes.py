import pandas as pd

from paradox.book import sizes


def test_a_run_at_its_cap_is_told_apart_with_what_it_was_still_gaining():
    runs = pd.DataFrame(
        {"group": ["a", "a", "b"], "seed": [1, 2, 1], "updates": [900, 1100, 2000], "max_updates": 2000}
    )
    losses = pd.DataFrame(
        {"group": "b", "seed": 1, "step": [500, 1000, 1500, 2000], "loss": [5, 4, 3.75, 3.9]}
    )
    patient, capped = sizes.endings(runs, losses).split(" The cap ")
    assert patient == "Patience ended 2 runs of *a*, after 900 and 1,100 updates."
    assert capped.startswith("ended 1 run of *b*, after 2,000 updates.")
    assert "fell by up to 0.250 bits" in capped
