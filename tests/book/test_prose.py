import pandas as pd
import pytest
from markdown_it import MarkdownIt

from paradox.book import prose


def row(value, low, high):
    return pd.Series({"value": value, "low": low, "high": high}, dtype=float)


@pytest.mark.parametrize(
    ("first", "ending"),
    [
        (row(0.2, 0.1, 0.3), "0.20 (0.10 to 0.30). That is clearly below the 0.50 there."),
        (row(0.8, 0.7, 0.9), "clearly above the 0.50 there."),
        (row(0.4, 0.3, 0.5), "is below the 0.50 there, but the intervals overlap."),
        (row(0.4, None, None), "0.40. That is below the 0.50 there, but an interval is missing."),
        (row(0.501, 0.4, 0.6), "level with the 0.50 there."),
        (row(None, None, None), "not measured."),
    ],
)
def test_a_comparison_says_what_the_numbers_say(first, ending):
    assert prose.versus(first, row(0.5, 0.4, 0.6), "there").endswith(ending)


def test_a_name_stays_text_in_markdown():
    assert MarkdownIt().renderInline(prose.literal("cmd:<b> *x* [a](b)")) == "cmd:&lt;b&gt; *x* [a](b)"
