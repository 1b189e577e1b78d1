"""Which rates rest on lines that are no translation of their source, and where that damage begins.

Any translator has some flawed lines. It is damage where one kind of flaw is common, or comes in a stretch.
Sentences from templates show that best, since sound systems hardly fail on them.
"""

import math
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from paradox.names import OWN, QUALITY, TESTS
from paradox.results import flaws
from paradox.scoring.edits import CARRIED, STEADY
from paradox.suites.suite import SOURCES, Suite

MOST_ITEMS = 300  # of a rate that are read. Of more, evenly spaced ones are
FEWEST = 4  # flawed lines that can be damage
# The share of lines from which a flaw is damage. A dropped phrase, which is common, takes twice as many.
IN_ALL_TEMPLATES, IN_TEMPLATES, IN_REAL_TEXT, IN_LISTS = 0.015, 0.05, 0.2, 0.5
STRETCH, SOUND_LINE = 7, 0.2  # in a stretch a flawed line counts 1, and a sound one that much against
MARGIN = 20  # sound lines, which end the damage
WITHHELD = "no score"

_UNRELATED = (
    "the lines do not seem to translate their sources, and may be for another export or in another order"
)
_NEED_WORDS = ("np", "vp", "s1_prime", "s3", "synonym", "one_word", "second_clause")


def warnings(
    items: pd.DataFrame,
    suite: Suite,
    outputs: Mapping[str, str],
    doubts: Mapping[str, str],
    needs_spaces: bool,
) -> pd.Series:
    """Return, for each of some `items` of the suite, what its rate must be warned of. It is empty for most.

    `outputs` are the unwrapped translations, and `doubts` says of some what could not be unwrapped.
    `needs_spaces` is whether the rules know words only by the spaces between.
    """
    lines = suite.lines()
    rate = ["test", "condition", "data"]
    by_rate = sorted(items.groupby(rate).indices.values(), key=lambda places: places[0])
    read = pd.concat(items.iloc[places[:: math.ceil(len(places) / MOST_ITEMS)]] for places in by_rate)
    uses = read[[*rate, *SOURCES]].melt(rate, value_name="text", ignore_index=False)
    uses = uses[uses["text"] != ""]  # a row for each sentence of each item, under the item's index
    wanted = set(uses["text"])
    numbers = {text: number for number, text in enumerate(lines, 1) if text in wanted}
    sample = {text: outputs[text] for text in numbers}

    def outputs_at(lag: int) -> list[str]:
        return [outputs.get(lines[(number - 1 + lag) % len(lines)], "") for number in numbers.values()]

    has_templates = items["test"].isin(TESTS).any()
    reader = flaws.Reader(
        list(sample), outputs_at, sample if has_templates else set(read["source"]), suite.language.code
    )
    templates = set(uses.loc[uses["data"] == "synthetic", "text"])
    found = {text: doubts.get(text) or reader.flaw(text, sample[text], text in templates) for text in sample}
    uses = uses.assign(line=uses["text"].map(numbers), flaw=uses["text"].map(found)).sort_values("line")
    said = pd.Series("", items.index, object)

    def warn(places: pd.Index, text: str) -> None:
        said[places] = [f"{earlier}; {text}" if earlier else text for earlier in said[places]]

    for kind in filter(None, uses["flaw"].unique()):
        if len(touched := _touched(uses, kind)):
            share = list(found.values()).count(kind) / len(found)
            text = f"for {share:.1%} of the sentences the output {kind}{_start(touched, items, suite)}"
            warn(touched.index.unique(), text)
    if reader.forward.fit < flaws.POOR_FIT if templates else not flaws.lengths_follow(sample):
        warn(read.index, _UNRELATED)
    if reader.unspaced and needs_spaces:
        rule = read["rule"] if (read["test"] == OWN).all() else read["condition"]
        warn(read.index[rule.isin(_NEED_WORDS)], f"{WITHHELD}, as this rule needs spaces between words")
    return said


def _start(touched: pd.DataFrame, items: pd.DataFrame, suite: Suite) -> str:
    """Say where some damage begins: in the user's own file if the suite has one, or else in source.txt."""
    own = items.loc[touched.index]
    if (own["data"] == QUALITY).any():
        return ""
    if own["test"].isin([CARRIED.name, STEADY.name]).all():
        return f", from line {own['line'].min():,} of {Path(suite.name).name}"
    return f", from line {touched['line'].min():,} of source.txt"


def _touched(uses: pd.DataFrame, kind: str) -> pd.DataFrame:
    """Return the rows of `uses` (`condition data line flaw`) that damage of this kind has touched."""
    flawed, is_template = uses["flaw"] == kind, uses["data"] == "synthetic"
    if kind == flaws.EMPTY:  # which is never a translator's own choice
        return uses[flawed]
    leniency = 2 if kind == flaws.SHORT else 1
    thresholds = {"synthetic": leniency * IN_TEMPLATES, "unsupportive": IN_LISTS}
    by_rate = flawed.groupby([uses[column].to_numpy() for column in ("test", "condition", "data")])
    is_many = (by_rate.transform("sum") >= FEWEST) | (by_rate.transform("mean") >= IN_LISTS)
    touched = (
        flawed & is_many & (by_rate.transform("mean") >= uses["data"].map(thresholds).fillna(IN_REAL_TEXT))
    )
    in_order = is_template if is_template.any() else uses["data"] != "unsupportive"
    by_line = flawed[in_order].groupby(uses.loc[in_order, "line"].to_numpy()).any()
    stretch = _stretch(by_line)

    def is_common(lines: pd.Series) -> bool:
        return bool(
            is_template.any() and lines.sum() >= max(leniency * IN_ALL_TEMPLATES * len(lines), FEWEST)
        )

    if len(stretch) and (is_common(by_line) or kind != flaws.SHORT):
        # Other lines show less, so they count as touched up to some sound templates after the stretch.
        after = by_line.index[by_line.index > stretch[-1]]
        end = after[MARGIN] if len(after) > MARGIN else math.inf
        touched |= uses["line"].between(stretch[0], stretch[-1])
        touched |= ~in_order & uses["line"].between(stretch[0], end)
        by_line = by_line[~by_line.index.isin(stretch)]
    return uses[touched | flawed] if is_common(by_line) else uses[touched]


def _stretch(flawed: pd.Series) -> pd.Index:
    """Return the lines of the stretch that is most flawed, or none if it does not reach `STRETCH`."""
    best, stretch, score, start = float(STRETCH), slice(0), 0.0, 0
    for place, is_flawed in enumerate(flawed.tolist()):
        if score <= 0:
            score, start = 0, place
        score += 1 if is_flawed else -SOUND_LINE
        if score >= best:
            best, stretch = score, slice(start, place + 1)
    return flawed.index[stretch]
