import pandas as pd
import pytest
from markdown_it import MarkdownIt

from paradox.book import prose


def row(value, low, high):
    return pd.Series({"value": value, "low": low, "high": high})


@pytest.mark.parametrize(
    ("first", "ending"),
    [
        (row(0.2, 0.1, 0.3), ": clearly lower"),
        (row(0.8, 0.7, 0.9), ": clearly higher"),
        (row(0.4, 0.3, 0.5), ": lower, but the intervals overlap"),
        (row(0.501, 0.4, 0.6), ": level"),
        (row(None, None, None), "not measured against 0.50 (0.40 to 0.60)"),
    ],
)
def test_a_comparison_says_what_the_numbers_say(first, ending):
    assert prose.versus(first, row(0.5, 0.4, 0.6)).endswith(ending)


def test_a_name_stays_text_in_markdown():
    assert MarkdownIt().renderInline(prose.literal("cmd:<b> *x* [a](b)")) == "cmd:&lt;b&gt; *x* [a](b)"
