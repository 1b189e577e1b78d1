from markdown_it import MarkdownIt

from paradox.book import prose


def test_a_name_stays_text_in_markdown():
    assert MarkdownIt().renderInline(prose.literal("cmd:<b> *x* [a](b)")) == "cmd:&lt;b&gt; *x* [a](b)"
