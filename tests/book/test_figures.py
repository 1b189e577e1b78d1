import io
import re

import pandas as pd

from paradox.book import plots, tables

AWKWARD = "<b>$x_{$</b>"


def test_text_stays_text_in_tables():
    for html in (
        tables.table(pd.DataFrame({AWKWARD: [AWKWARD]}), AWKWARD),
        tables.glossed([(AWKWARD, "hond"), ("dog", AWKWARD)], {"hond": AWKWARD}, AWKWARD),
    ):
        assert "<b>$" not in html
        assert html.count("&lt;b&gt;$x_{$&lt;/b&gt;") >= 3


def test_only_the_differing_words_are_marked():
    pairs = [("the dog", "de hond."), ("the cat", "de kat.")]
    html = tables.glossed(pairs, {"de": "the", "hond": "dog"}, "")
    assert html.count("background") == 4
    assert repr(html).startswith("the dog de the hond. dog the cat de the kat. ? A question mark")
    assert "background" not in tables.glossed(pairs, {}, "", mark=False)


def test_a_full_stop_marks_a_word_only_if_nothing_else_differs():
    def marked(*targets):
        html = tables.glossed([("x", each) for each in targets], {}, "")
        return re.findall(r'radius:3px;"><i>(.*?)</i>', html)

    assert marked("die yoghurt.", "die yoghurt maakt.") == ["maakt."]
    assert marked("ja, hoor", "ja hoor") == ["ja,", "ja"]


def test_a_short_logarithmic_axis_has_several_numbers():
    table = pd.DataFrame({"series": "s", "panel": "p", "x": [20, 450], "y": [0, 1]})
    ax = plots.points(table, "x", "y", "panel", "", "", log=True).axes[0]
    assert [tick for tick in ax.get_xticks() if 20 < tick < 450] == [30, 100, 300]


def test_dots_stand_at_their_rates_whatever_a_system_is_called():
    plots.use_style()
    table = pd.DataFrame({"series": AWKWARD, "row": ["np", "s3"], "panel": "p", "value": [0.25, 0.75]})
    figure = plots.dots(table, "row", "panel", "rate")
    figure.savefig(io.BytesIO())
    assert figure.axes[0].collections[0].get_offsets().tolist() == [[0.25, 0], [0.75, 1]]
    assert [text.get_text() for text in figure.legends[0].texts] == [AWKWARD]


def test_a_size_has_one_colour_under_each_of_its_names():
    def colour(name):
        table = pd.DataFrame({"series": [name], "row": "np", "panel": "p", "value": 0.5})
        return plots.dots(table, "row", "panel", "rate").legends[0].legend_handles[0].get_color()

    medium = {colour(name) for name in ("desk-medium", "ours, medium (recorded)", "medium (computed now)")}
    assert len(medium) == 1
    assert not medium & {colour("ours, full"), colour("paper, medium")}


def test_tied_marks_of_the_paper_all_show():
    tied = pd.DataFrame(
        {"series": ["paper, 1M", "paper, 8.6M", "paper, 69M"], "value": 0.5, "y": "np", "panel": ""}
    )
    areas = [marks.get_sizes()[0] for marks in plots.dots(tied, "y", "panel", "rate").axes[0].collections]
    assert len(areas) == 3 and areas[0] > 1.5 * areas[1] > 2.25 * areas[2]  # the later are drawn on top
