import pandas as pd

from paradox.book import sizes


def test_a_run_at_its_cap_is_told_apart():
    runs = pd.DataFrame({"group": ["a", "a", "b"], "updates": [900, 1100, 2000], "max_updates": 2000})
    assert sizes.endings(runs) == (
        "Patience ended 2 runs of *a*, after 900 and 1,100 updates. "
        "The cap ended 1 run of *b*, after 2,000 updates."
    )
