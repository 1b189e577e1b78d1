"""Is this line a translation of this source? It is judged against the system's other lines, with no model."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from statistics import median

import pandas as pd

from paradox import languages
from paradox.evaluation.lexicon import Lexicon, Line, stems
from paradox.languages import Language
from paradox.text.sentences import words
from paradox.text.words import is_empty

EMPTY = "is empty"
CANNED = "is also given for other sources"
ENGLISH = "is in English"
FOREIGN = "is in another language"
CUT = "is cut short"
SHORT = "lacks part of its source"
LONG = "holds more than a translation"
UNRELATED = "does not follow its source"

CANNED_FROM = 5  # sources with one and the same output
SHORTEST, SHORT_IF_LACKING, LONGEST = 0.6, 0.75, 1.7  # a line's length, as a share of what is typical
LATIN_LENGTHS, FEWEST_SPACES = (0.95, 1.3), 0.35  # as shares of the source's
SMALLEST_GLOSSARY, FEWEST_KNOWN = 300, 0.15  # words, and the share of a line's words that it must have
SURPRISING = 4.0  # nats
POOR_FIT, FAIR_FIT = 0.55, 0.7  # a translator's lexicon has about 0.8, and that of shuffled lines 0.15
POOR_REAL_FIT = 0.3  # on real text a translator's has about 0.5
FEWEST_LENGTHS, VARIED, LENGTHS_FOLLOW = (
    12,
    0.2,
    0.75,
)  # lines; their deviation over their mean; a correlation
LAGS = (-1, 1, -2, 2, -3, 3)
_LAST_LATIN = 0x24F
_ENDED = re.compile(r"""[.?!…。！？।؟۔։።"”“»«]\S*[\s'’)]*$""")  # in the last word
# What starts something new within a line: another sentence, a label, or a bracket.
_BREAK = re.compile(r"""[a-z]{3}[.?!]["”“)]?\s+["(\[*]*[A-Z]|^(?:\w+ ?){1,3}:|\(""")


class Reader:
    """Learns what a system's lines are like from some `sources`.

    `outputs_at(lag)` gives, for each of them, the output that many lines further on.
    """

    def __init__(
        self, sources: Sequence[str], outputs_at: Callable[[int], list[str]], language: Language
    ) -> None:
        outputs = outputs_at(0)
        self.uses = Counter(outputs)
        pairs = [pair for pair in zip(sources, outputs, strict=True) if not is_empty(pair[1])]
        self._learn_length(pairs or [(source, source) for source in sources])
        self._learn_language(pairs, language)
        self._learn_words(sources, outputs_at)

    def _learn_length(self, pairs: list[tuple[str, str]]) -> None:
        """Set the typical `length` of an output, as a share of its source's, and whether it is `unspaced`."""
        self.length = median(len(output) / len(source) for source, output in pairs)
        spaces = median(len(output.split()) / (source.count(" ") + 1) for source, output in pairs)
        is_latin = median(ord(max(output[:20])) for _, output in pairs) <= _LAST_LATIN
        self.unspaced = spaces < FEWEST_SPACES and (self.length > SHORTEST or not is_latin)
        if is_latin:  # all such languages are about as long as English, so the median itself may be damaged
            self.length = min(max(self.length, LATIN_LENGTHS[0]), LATIN_LENGTHS[1])

    def _learn_language(self, pairs: list[tuple[str, str]], language: Language) -> None:
        """Set whether the whole `is_other_language`, and whether it `has_glossary` for single lines."""
        others = [languages.load(code) for code in languages.BUILT_IN if code != language.code]
        self.glossaries = [each.glosses for each in (language, *others)]
        conjunction = re.compile(rf"(?i)\b{re.escape(language.conjunction)}\b")
        joined = [output for source, output in pairs if ", and " in source]
        own = list(filter(conjunction.search, joined))  # lines that are surely in the language
        if self.unspaced:
            self.is_other_language = ord(max(language.conjunction)) <= _LAST_LATIN
        else:
            self.is_other_language = len(joined) >= 5 and len(own) < len(joined) / 3
        knows_them = not own or median(self._known(words(output))[0] for output in own) > FEWEST_KNOWN
        self.has_glossary = len(language.glosses) >= SMALLEST_GLOSSARY and knows_them

    def _learn_words(self, sources: Sequence[str], outputs_at: Callable[[int], list[str]]) -> None:
        """Set the lexicons `forward` and `backward`, and whether the whole `is_unrelated` to its sources."""
        english, target = list(map(stems, sources)), list(map(self._stems, outputs_at(0)))
        self.forward = Lexicon.learn(english, target)
        if self.forward.fit < FAIR_FIT:  # most lines may be shifted, and teach wrong partners
            shifted = (list(map(self._stems, outputs_at(lag))) for lag in (0, *LAGS))
            target = max(shifted, key=lambda lines: Lexicon.learn(english, lines).fit)
            self.forward = Lexicon.learn(english, target)
        self.backward = Lexicon.learn(target, english)
        self.is_unrelated = self.forward.fit < POOR_FIT

    def allow_for_real_text(self, outputs: Mapping[str, str], sources: Collection[str]) -> None:
        """Adjust to a suite without our templates. `sources` are its sentences that are no variants.

        Variants may be many wordings that should get one translation. And the words of real text recur too
        little for a good lexicon. Its lengths vary, though, and a translation's follow them.
        """
        self.uses = Counter(outputs[source] for source in sources)
        distinct = {output: source for source, output in outputs.items()}
        lengths = pd.DataFrame([(len(source), len(output)) for output, source in distinct.items()])
        if len(lengths) >= FEWEST_LENGTHS and lengths[0].std() > VARIED * lengths[0].mean():
            correlation = lengths.corr("spearman").fillna(0).iat[0, 1]
            margin = 2 * (1 - correlation**2) / math.sqrt(len(lengths) - 3)  # two standard errors
            self.is_unrelated = correlation + margin < LENGTHS_FOLLOW or self.forward.fit < POOR_REAL_FIT

    def flaw(self, source: str, output: str) -> str:
        """Say what is wrong with one line, or nothing."""
        if is_empty(output):
            return EMPTY
        if self.uses[output] >= CANNED_FROM:
            return CANNED
        own, english = words(output), set(words(source))
        if len(own) >= 4 and sum(word in english for word in own) > 0.75 * len(own):
            return ENGLISH
        if self._is_foreign(own):
            return FOREIGN
        given, found = stems(source), self._stems(output)
        lacking, expected = self.forward.surprise(given, found)
        intruding, _ = self.backward.surprise(found, given)
        length = len(output) / len(source) / self.length
        if _ENDED.search(source[-50:]) and not _ENDED.search(output[-50:]) and not self.unspaced:
            return CUT if length < 1 else LONG
        is_swapped = min(lacking, intruding) > SURPRISING and lacking > expected / 4
        if is_swapped or lacking > max(2 * SURPRISING, 0.8 * expected):
            return UNRELATED
        if length < SHORTEST or (length < SHORT_IF_LACKING and lacking > SURPRISING / 2):
            return SHORT
        if length > LONGEST or len(_BREAK.findall(output)) > len(_BREAK.findall(source)):
            return LONG
        return ""

    def is_shifted(self, source: str, output: str, nearby: Sequence[str]) -> bool:
        """Whether the output fits one of the `nearby` sources much better than its own."""

        def misfit(english: str) -> float:
            given, found = stems(english), self._stems(output)
            return self.forward.surprise(given, found)[0] + self.backward.surprise(found, given)[0]

        return misfit(source) - min(map(misfit, nearby)) > SURPRISING

    def _is_foreign(self, own: list[str]) -> bool:
        """Whether the language's glossary has hardly any of these words, or another one's far more."""
        if len(own) < 5 or not self.has_glossary:
            return False
        known, *others = self._known(own)
        return known < FEWEST_KNOWN or max(others, default=0) > known + 0.3

    def _known(self, own: list[str]) -> list[float]:
        """Return the share of these words in each glossary, the language's own first."""
        return [sum(word in each for word in own) / len(own) for each in self.glossaries]

    def _stems(self, output: str) -> Line:
        return frozenset(output[:500]) if self.unspaced else stems(output)
