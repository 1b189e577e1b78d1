"""Which English word a word translates: by the language's glossary, or by the company that it keeps."""

import functools
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from paradox import languages
from paradox.text.sentences import words
from paradox.text.words import folded, tokens

_ARTICLES = {"the", "a", "an"}


def stems(english: str) -> list[str]:
    """Return the English words but the articles, without the s of a plural or a verb."""
    found = (word for word in words(english) if word not in _ARTICLES)
    return [word.removesuffix("s") if len(word) > 3 else word for word in found]


class Partners:
    """Learns from one system's `translations` of many sentences."""

    def __init__(self, translations: Mapping[str, str], language: str) -> None:
        self.language = language
        self.glosses = languages.load(language).glosses if language in languages.BUILT_IN else {}
        self.uses: Counter[str] = Counter()  # the sources that have each stem
        self.sources: dict[str, list[set[str]]] = defaultdict(list)  # of the translations with each word
        for source, translation in translations.items():
            self.uses.update(own := set(stems(source)))
            for word in set(tokens(folded(translation, language))):
                self.sources[word].append(own)
        self._company = functools.cache(lambda word: Counter(s for own in self.sources[word] for s in own))

    def english_of(self, word: str, candidates: Collection[str]) -> str | None:
        """Return the one of the `candidates` that `word` translates, or None if that cannot be told."""
        word = folded(word, self.language)
        if len(glossed := set(stems(self.glosses.get(word, ""))).intersection(candidates)) == 1:
            return glossed.pop()
        sightings = len(self.sources[word])
        if sightings < 2 or not candidates:
            return None
        dice = {stem: 2 * self._company(word)[stem] / (sightings + self.uses[stem]) for stem in candidates}
        best = [stem for stem in dice if dice[stem] == max(dice.values())]
        return best[0] if len(best) == 1 else None
