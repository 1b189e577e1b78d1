"""Find damaged output: lines that are not translations of their sources, and the rates that rest on them.

A `Reader` finds the flaws of single lines, by comparing each with the system's other lines. Any translator
has some flawed lines, so `warnings` calls it damage only if one kind of flaw is common, or comes in a
stretch. Sentences from templates show that best, since sound systems hardly ever fail on them.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from statistics import mean, median

import pandas as pd

from paradox.languages.codes import other_language
from paradox.names import EDITS_OF, OWN, QUALITY, TESTS
from paradox.suites.suite import SOURCES, Suite
from paradox.text.cooccurrence import Lexicon, Line, stems
from paradox.text.sentences import fewest_sentences, is_ended, most_sentences, words
from paradox.text.words import UNKNOWN as UNKNOWN_MARK
from paradox.text.words import is_empty
from paradox.text.words import length as weighted_length

# The flaws of a line, in the words of a warning.
EMPTY = "is empty"
UNKNOWN = "has a mark for an unknown word"
CANNED = "is also given for other sources"
COPIED = "is largely left untranslated"
FOREIGN = "is in another language"
DROPPED = "lacks a sentence"
CUT = "is cut short"
SHORT = "lacks part of its source"
LONG = "holds more than a translation"
UNRELATED = "does not follow its source"

CANNED_FROM = 5  # sources with one and the same output
MOSTLY = 0.75
# A line's length, as a share of what is typical.
SHORTEST, SHORT_IF_LACKING, SHORTISH, LONGISH, LONGEST = 0.6, 0.75, 0.9, 1.3, 1.7
ALPHABET_LENGTHS, FEWEST_SPACES = (0.95, 1.3), 0.35  # as shares of the source's
SURPRISING = 4.0  # nats
# On templates, a translator's lexicon has a fit of about 0.8, and that of shuffled lines 0.15.
POOR_FIT, FAIR_FIT = 0.55, 0.7
LAGS = (0, -1, 1, -2, 2, -3, 3)
FEWEST_LENGTHS, VARIED = 12, 0.2  # lines, and their lengths' deviation over their mean
LENGTHS_FOLLOW = 0.75  # a correlation

_LAST_LATIN = 0x24F
_LONGER_WORD = re.compile(r"(?<!\S)[a-z]{4,}(?=[.,;:?!\"]*(?!\S))")  # and no name, link or hashtag
_THAI_OR_LAO = re.compile("[\u0e00-\u0eff]")  # which have no full stop
_ASIDE = re.compile(r"^(?:\w+ ?){1,3}:|\(")  # a label, or a bracket

MOST_ITEMS = 300  # that are read for one rate. If it has more, an evenly spaced sample is read
FEWEST = 4  # fewer flawed lines than this are not yet damage
# The share of lines from which a flaw is damage. A dropped phrase, which is common, takes twice as many.
IN_ALL_TEMPLATES, IN_TEMPLATES, IN_REAL_TEXT, IN_LISTS = 0.015, 0.05, 0.2, 0.5
# A stretch of lines is damaged if it scores `STRETCH`. A flawed line adds 1, and a sound one subtracts a bit.
STRETCH, SOUND_LINE = 7, 0.2
MARGIN = 20  # the damage ends after this many sound lines
WITHHELD = "no score"

_ALL_UNRELATED = (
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
    distinct = sample if has_templates else set(read["source"])
    reader = Reader(list(sample), outputs_at, distinct, suite.language.code)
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
    if reader.forward.fit < POOR_FIT if templates else not lengths_follow(sample):
        warn(read.index, _ALL_UNRELATED)
    if reader.unspaced and needs_spaces:
        rule = read["rule"] if (read["test"] == OWN).all() else read["condition"]
        warn(read.index[rule.isin(_NEED_WORDS)], f"{WITHHELD}, as this rule needs spaces between words")
    return said


def _start(touched: pd.DataFrame, items: pd.DataFrame, suite: Suite) -> str:
    """Say where some damage begins: in the user's own file if the suite has one, or else in source.txt."""
    own = items.loc[touched.index]
    if (own["data"] == QUALITY).any():
        return ""
    if own["test"].isin(EDITS_OF).all():
        return f", from line {own['line'].min():,} of {Path(suite.name).name}"
    return f", from line {touched['line'].min():,} of source.txt"


def _touched(uses: pd.DataFrame, kind: str) -> pd.DataFrame:
    """Return the rows of `uses` (`condition data line flaw`) that damage of this kind has touched."""
    flawed, is_template = uses["flaw"] == kind, uses["data"] == "synthetic"
    if kind == EMPTY:  # which is never a translator's own choice
        return uses[flawed]
    leniency = 2 if kind == SHORT else 1
    thresholds = {"synthetic": leniency * IN_TEMPLATES, "unsupportive": IN_LISTS}
    by_rate = flawed.groupby([uses[column].to_numpy() for column in ("test", "condition", "data")])
    count, share = by_rate.transform("sum"), by_rate.transform("mean")
    is_many = (count >= FEWEST) | (share >= IN_LISTS)
    touched = flawed & is_many & (share >= uses["data"].map(thresholds).fillna(IN_REAL_TEXT))
    in_order = is_template if is_template.any() else uses["data"] != "unsupportive"
    by_line = flawed[in_order].groupby(uses.loc[in_order, "line"].to_numpy()).any()
    stretch = _stretch(by_line)

    def is_common(lines: pd.Series) -> bool:
        fewest = max(leniency * IN_ALL_TEMPLATES * len(lines), FEWEST)
        return bool(is_template.any() and lines.sum() >= fewest)

    if len(stretch) and (is_common(by_line) or kind != SHORT):
        # Flaws are harder to see outside the templates. So those other lines count as touched from the start
        # of the stretch until `MARGIN` sound template lines have followed it.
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


def _has_fewer_sentences(text: str, other: str) -> bool:
    """Whether `text` surely has fewer sentences than the `other`. A colon or semicolon may join two."""
    most = most_sentences(text) + len(re.findall(r"[;:]\s|；", text))
    return most < fewest_sentences(other) and not _THAI_OR_LAO.search(text)


def _is_mostly_copied(source: str, output: str) -> bool:
    own, english = _LONGER_WORD.findall(output), set(words(source))
    return len(own) >= 3 and sum(word in english for word in own) > MOSTLY * len(own)


class Reader:
    """Learns what a system's lines are like from some `sources`.

    `outputs_at(lag)` gives, for each source, the output that many lines further on. Only the outputs of
    `distinct` sources should differ. Others may be many wordings of one meaning.
    """

    def __init__(
        self,
        sources: Sequence[str],
        outputs_at: Callable[[int], list[str]],
        distinct: Collection[str],
        code: str,
    ) -> None:
        outputs = dict(zip(sources, outputs_at(0), strict=True))
        self.code = code
        self.forward: Lexicon
        self.uses = Counter(outputs[source] for source in distinct)
        pairs = [pair for pair in outputs.items() if not is_empty(pair[1])] or [("a", "a")]
        self.length = median(len(output) / weighted_length(source) for source, output in pairs)
        spaces = median(len(output.split()) / (source.count(" ") + 1) for source, output in pairs)
        is_latin = median(ord(max(output[:20])) for _, output in pairs) <= _LAST_LATIN
        self.unspaced = spaces < FEWEST_SPACES and (self.length > SHORTEST or not is_latin)
        if is_latin:  # all such languages are about as long as English, so the median itself may be damaged
            self.length = min(max(self.length, ALPHABET_LENGTHS[0]), ALPHABET_LENGTHS[1])
        # A system that never gives a second sentence has no lines by which to know a whole one's length.
        fewer = [
            _has_fewer_sentences(output, source) for source, output in pairs if fewest_sentences(source) > 1
        ]
        self.drops_sentences = len(fewer) >= 4 and mean(fewer) > MOSTLY
        english = list(map(stems, sources))
        for lag in LAGS:  # if most lines are shifted, they would teach wrong partners
            target = list(map(self._stems, outputs_at(lag)))
            forward = Lexicon.learn(english, target)
            if lag == 0 or forward.fit > self.forward.fit:
                self.forward, self.backward = forward, Lexicon.learn(target, english)
            if self.forward.fit > FAIR_FIT:
                break

    def flaw(self, source: str, output: str, is_template: bool) -> str:
        """Say what is wrong with one line, or nothing. The plainest flaws are looked for first."""
        if is_empty(output):
            return "" if is_empty(source) else EMPTY
        if UNKNOWN_MARK.search(output) and not UNKNOWN_MARK.search(source):
            return UNKNOWN
        if self.uses[output] >= CANNED_FROM:
            return CANNED
        if _is_mostly_copied(source, output):
            return COPIED
        if other_language(output[:100], self.code):
            return FOREIGN
        return self._flaw_in_content(source, output, is_template)

    def _flaw_in_content(self, source: str, output: str, is_template: bool) -> str:
        """Say whether a line in the right language has too little, too much, or something else.

        A template's translations are all much alike, so there a smaller oddity is enough.
        """
        length = len(output) / weighted_length(source) / self.length  # 1 is typical of this system
        if (length < SHORTISH or self.drops_sentences) and _has_fewer_sentences(output, source):
            return DROPPED
        lacks_full_stop = is_ended(source) and output[-1].isalnum() and not self.unspaced
        if lacks_full_stop and (is_template or length < SHORTISH):
            return CUT if length < 1 else LONG

        # In nats: how surprising the words are that are missing, and the words that nothing calls for.
        missing, if_all_were_missing = self.forward.surprise(stems(source), self._stems(output))
        uncalled_for, _ = self.backward.surprise(self._stems(output), stems(source))
        much = if_all_were_missing * (0.25 if is_template else 0.5)
        says_something_else = missing > max(SURPRISING, much) and uncalled_for > SURPRISING
        lacks_nearly_all = missing > max(2 * SURPRISING, 0.8 * if_all_were_missing)
        if says_something_else or lacks_nearly_all:
            return UNRELATED
        if length < SHORTEST or (length < SHORT_IF_LACKING and missing > SURPRISING / 2):
            return SHORT

        has_aside = len(_ASIDE.findall(output)) > len(_ASIDE.findall(source))
        has_more = has_aside or _has_fewer_sentences(source, output)
        return LONG if length > LONGEST or (has_more and (is_template or length > LONGISH)) else ""

    def _stems(self, output: str) -> Line:
        return frozenset(output[:500]) if self.unspaced else stems(output)


def lengths_follow(outputs: Mapping[str, str]) -> bool:
    """Whether longer sources have longer outputs. It is true where their lengths are too few or too alike."""
    distinct = {output: source for source, output in outputs.items()}
    lengths = pd.DataFrame([(len(source), len(output)) for output, source in distinct.items()])
    if len(lengths) < FEWEST_LENGTHS or lengths[0].std() < VARIED * lengths[0].mean():
        return True
    correlation = lengths.corr("spearman").fillna(0).iat[0, 1]
    margin = 2 * (1 - correlation**2) / math.sqrt(len(lengths) - 3)  # two standard errors
    return bool(correlation + margin >= LENGTHS_FOLLOW)
