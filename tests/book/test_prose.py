from markdown_it import MarkdownIt

from paradox.book import prose
from paradox.scoring.statistics import Estimate


def test_a_name_stays_text_in_markdown():
    assert MarkdownIt().renderInline(prose.literal("cmd:<b> *x* [a](b)")) == "cmd:&lt;b&gt; *x* [a](b)"


def test_a_narrow_interval_is_not_rounded_to_a_point():
    assert prose.estimate(Estimate(1, 0.9982, 1), signed=False) == "1.000 (0.998 to 1.000)"
    assert prose.estimate(Estimate(0.5, 0.4, 0.6)) == "+0.50 (+0.40 to +0.60)"


def test_zero_has_no_sign():
    assert prose.estimate(Estimate(-0.001, -0.07, 0.004)) == "0.00 (−0.07 to 0.00)"
