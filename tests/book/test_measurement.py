import pandas as pd
import pytest
from scipy.stats import ttest_rel

from paradox.book.measurement import Measurement
from paradox.scoring.rates import summarise

EASY, HARD = [9, 3, 7, 5], [8, 1, 6, 4]  # of ten items, by template


def measured():
    cells = [
        ("mine", "systematicity", condition, "synthetic", template, "", hits, 10)
        for condition, row in (("s1_prime", EASY), ("s3", HARD))
        for template, hits in enumerate(row)
    ]
    counts = pd.DataFrame(
        cells, columns=["system", "test", "condition", "data", "template", "word", "hits", "n"]
    )
    counts = counts.assign(excluded=0, empty=0, copied=0, constant=0)
    return Measurement(summarise(counts), pd.DataFrame(), counts, {})


def test_a_difference_is_paired_by_template():
    found = measured().difference(("s3", "synthetic"), ("s1_prime", "synthetic"))
    assert (10 * found.low, 10 * found.high) == pytest.approx(ttest_rel(HARD, EASY).confidence_interval())
    text = measured().versus(("s3", "synthetic"), ("s1_prime", "synthetic"), "there")
    assert text.endswith("compared with 0.60 there. The paired difference is −0.12 (−0.20 to −0.05).")


def test_a_rate_that_the_suite_lacks_is_not_compared():
    assert measured().versus(("s3", "natural"), ("s3", "synthetic"), "there") == "not measured."
