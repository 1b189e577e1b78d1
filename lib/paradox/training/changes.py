"""Changed copies of training pairs, for the locality loss. All that they need is learnt from the corpus."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paradox.training.cooccurrence import Cooccurrence

LEAST_DICE, LEAST_SIGHTINGS = 0.4, 3  # for two words to count as each other's translation
NEW = -1  # the origin of a subword that the change brought in

Word = tuple[int, ...]  # its subwords


@dataclass(frozen=True)
class Pair:
    """The subwords of a sentence and of its translation, without end marks.

    `origins` says of each target subword, and last of the end mark, where it stands in the unchanged batch.
    """

    source: list[int]
    target: list[int]
    origins: list[int]


def one_after_another(first: Pair, second: Pair) -> Pair:
    """Put two pairs on one line, with nothing between them. The first loses its end mark."""
    return Pair(
        first.source + second.source, first.target + second.target, first.origins[:-1] + second.origins
    )


class Swaps:
    """Replaces a word and its translation by another two that the corpus has after the same words."""

    def __init__(self, pairs: Sequence[tuple[list[int], list[int]]], subwords: Sequence[str]) -> None:
        self.continues = [subword.isalnum() for subword in subwords]  # a word's first one starts with ▁
        sentences = [(self.words(source), self.words(target)) for source, target in pairs]
        self.translations = translations(sentences)
        found = defaultdict(set)
        for source, target in sentences:
            for i, j in self.links(source, target):
                found[source[i - 1], target[j - 1]].add((source[i], target[j]))
        self.seen_after = {before: sorted(links) for before, links in found.items() if len(links) > 1}

    def words(self, sentence: list[int]) -> list[Word]:
        """Group subwords into words. A punctuation mark begins a word too."""
        words: list[Word] = []
        for subword in sentence:
            if words and self.continues[subword]:
                words[-1] += (subword,)
            else:
                words.append((subword,))
        return words

    def links(self, source: list[Word], target: list[Word]) -> list[tuple[int, int]]:
        """Return the places of each word and its translation, where both occur once and neither is first."""
        in_source, in_target = Counter(source), Counter(target)
        return [
            (i, target.index(translation))
            for i, word in enumerate(source)
            if (translation := self.translations.get(word))
            and in_source[word] == in_target[translation] == 1
            and i > 0
            and translation != target[0]
        ]

    def swap(self, pair: Pair, chance: random.Random) -> Pair:
        """Return `pair` with one word swapped on both sides, or as it is if none can be."""
        source, target = self.words(pair.source), self.words(pair.target)
        links = [
            (i, j) for i, j in self.links(source, target) if (source[i - 1], target[j - 1]) in self.seen_after
        ]
        if not links:
            return pair
        i, j = chance.choice(links)
        start = sum(map(len, target[:j]))
        end = start + len(target[j])
        source[i], target[j] = chance.choice(self.seen_after[source[i - 1], target[j - 1]])
        origins = pair.origins[:start] + [NEW] * len(target[j]) + pair.origins[end:]
        return Pair([s for word in source for s in word], [s for word in target for s in word], origins)


def translations(sentences: Sequence[tuple[list[Word], list[Word]]]) -> dict[Word, Word]:
    """Give each source word the target word with the highest Dice coefficient, if that is high enough."""
    found = Cooccurrence(zip(*sentences, strict=True))
    good = np.flatnonzero((found.dice > LEAST_DICE) & (found.together.data >= LEAST_SIGHTINGS))
    best_last = good[np.argsort(found.dice[good], kind="stable")]
    return {found.words[found.together.row[k]]: found.words[found.together.col[k]] for k in best_last}
