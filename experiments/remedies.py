"""Ways to make desk-large steadier without training it again. Each takes a model, and returns a system."""

from collections.abc import Callable

import numpy as np

from paradox import languages, systems
from paradox.study import clauses
from paradox.study.remedies import MOST_LOCAL, PLAIN
from paradox.systems.system import System

CANDIDATES, WINDOW, PARTNER = 8, 4, "desk-full"
Translate = Callable[[list[str]], list[str]]


def _system(translate: Translate) -> System:
    return System("", translate, {}, desk_trained=True)


def consensus(candidates: list[str]) -> str:
    """Return the candidate that shares most character 4-grams with the others: minimum Bayes risk."""
    grams = [{text[start : start + 4] for start in range(max(len(text) - 3, 1))} for text in candidates]
    agreement = [sum(2 * len(own & other) / (len(own) + len(other)) for other in grams) for own in grams]
    return candidates[int(np.argmax(agreement))]


def by_consensus(model: System) -> System:
    def translate(sentences: list[str]) -> list[str]:
        assert model.alternatives
        return [consensus(each) for each in model.alternatives(sentences, CANDIDATES)]

    return _system(translate)


def ensemble(model: System) -> System:
    """Let a second model vote on the first one's best translations, by log-probability a character."""
    partner = systems.load(PARTNER)

    def translate(sentences: list[str]) -> list[str]:
        assert model.alternatives and model.log_probabilities and partner.log_probabilities
        found = model.alternatives(sentences, CANDIDATES)
        pairs = [(sentence, text) for sentence, texts in zip(sentences, found, strict=True) for text in texts]
        total = np.add(model.log_probabilities(pairs), partner.log_probabilities(pairs))
        votes = dict(zip(pairs, np.nan_to_num(total, nan=-1e9), strict=True))
        return [
            max(texts, key=lambda text: votes[sentence, text] / (len(text) + 1))
            for sentence, texts in zip(sentences, found, strict=True)
        ]

    return _system(translate)


def by_clause(model: System) -> System:
    return clauses.by_clause(model, languages.load("nl"))


def by_window(model: System) -> System:
    """Translate each clause `WINDOW` words at a time. It is no remedy, but the most local of systems."""

    def windows(sentence: str) -> list[str]:
        words = sentence.split()
        return [" ".join(words[start : start + WINDOW]) for start in range(0, len(words), WINDOW)]

    def translate(sentences: list[str]) -> list[str]:
        english = list(dict.fromkeys(each for sentence in sentences for each in windows(sentence)))
        done = {}
        for window, text in zip(english, model.translate(english), strict=True):
            if window[0].islower():
                text = text[:1].lower() + text[1:]
            done[window] = text if window.endswith(".") else text.removesuffix(".")
        return [" ".join(done[each] for each in windows(sentence)) for sentence in sentences]

    return by_clause(_system(translate))


REMEDIES: dict[str, Callable[[System], System]] = {
    PLAIN: lambda model: model,
    "consensus": by_consensus,
    "ensemble": ensemble,
    "clause by clause": by_clause,
    MOST_LOCAL: by_window,
}
