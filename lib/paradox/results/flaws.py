"""Is this line a translation of this source? It is judged against the system's other lines."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from statistics import mean, median

import pandas as pd

from paradox.languages.codes import other_language
from paradox.text.cooccurrence import Lexicon, Line, stems
from paradox.text.sentences import fewest_sentences, is_ended, most_sentences, words
from paradox.text.words import UNKNOWN as UNKNOWN_MARK
from paradox.text.words import is_empty
from paradox.text.words import length as weighted_length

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
