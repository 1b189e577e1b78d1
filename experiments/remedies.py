"""Record what each remedy does to desk-large's consistency, idioms, BLEU and time. It needs the downloads.

    python -m experiments.remedies

Run it on a quiet machine. `paradox.study.remedies` has the measures and the bars.
"""

import dataclasses
import time
from collections.abc import Callable
from random import Random

import numpy as np
import pandas as pd
from sacrebleu.metrics import BLEU

from experiments.benchmarks.machine import machine
from experiments.shared import checking
from experiments.shared.store import save
from paradox import evaluation, languages, suites, systems
from paradox.sources import parallel
from paradox.study import clauses, remedies, results
from paradox.suites import Suite
from paradox.systems.system import System

MODEL, RESAMPLES = "desk-large", 1000
ITEMS_A_CELL = {"systematicity": 40, "substitutivity": 30, "idioms": 20, "usage": 5}
COLUMNS = ["system", "test", "condition", "template", "word", "hits", "n"]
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
    remedies.PLAIN: lambda model: model,
    "consensus": by_consensus,
    "ensemble": ensemble,
    "clause by clause": by_clause,
    remedies.MOST_LOCAL: by_window,
}


def suite(test: str, seed: int = 1) -> Suite:
    """Return one test's natural items that no desk model has trained on."""
    whole = suites.load(
        "magpie" if test == "usage" else "paper", size=ITEMS_A_CELL[test], seed=seed, tests=[test]
    )
    return dataclasses.replace(whole, items=whole.items.query("data == 'natural' and condition != 'synonym'"))


def system_of(name: str) -> System:
    return dataclasses.replace(REMEDIES[name](systems.load(MODEL)), name=name)


def counts(system: System, items: Suite) -> pd.DataFrame:
    rules = "audited" if items.name == "magpie" else "paper"  # as in the chapters on each
    return evaluation.run(system, items, rules, cache=False).counts[COLUMNS]


def resampled_bleu(translations: list[str], references: list[str]) -> np.ndarray:
    """Return BLEU on all sentences, and then on resamples of them, which are the same for each system."""
    metric = BLEU(effective_order=True)
    each = [metric.sentence_score(text, [own]) for text, own in zip(translations, references, strict=True)]
    statistics = np.array([[*one.counts, *one.totals, one.sys_len, one.ref_len] for one in each])
    draws = np.random.default_rng(1).integers(len(each), size=(RESAMPLES, len(each)))
    totals = [statistics.sum(0), *(statistics[draw].sum(0) for draw in draws)]
    return np.array([BLEU.compute_bleu(list(t[:4]), list(t[4:8]), t[8], t[9]).score for t in totals])


def record() -> None:
    english, references = map(list, zip(*parallel.test_set("flores"), strict=True))
    tests, tables, bleus, seconds = list(map(suite, ITEMS_A_CELL)), [], {}, {}
    for system in map(system_of, REMEDIES):
        system.translate(["Start."])
        start = time.perf_counter()
        translations = system.translate(english)
        seconds[system.name] = time.perf_counter() - start
        bleus[system.name] = resampled_bleu(translations, references)
        tables += [counts(system, items) for items in tests]
    rows = []
    for name, bleu in bleus.items():
        change = bleu - bleus[remedies.PLAIN]
        low, high = np.percentile(change[1:], [2.5, 97.5])
        rows.append((name, bleu[0], change[0], low, high, seconds[name] / seconds[remedies.PLAIN]))
    signed = {"items_a_cell": ITEMS_A_CELL, "systems": [{"name": MODEL, **systems.load(MODEL).settings}]}
    save("remedies-counts", pd.concat(tables), signed)
    quality = pd.DataFrame(rows, columns=["system", "bleu", "change", "low", "high", "time"])
    save("remedies-quality", quality, signed | machine())


def check(name: str, random: Random) -> str:
    system, recorded = system_of(random.choice(list(REMEDIES))), results.recorded(name)
    if name == "remedies-quality":
        return checking.expect_bleu(recorded.set_index("system").at[system.name, "bleu"], system)
    now = counts(system, checking.part(suite("systematicity"), "template", 2, random))
    recorded, keys = recorded.query("test == 'systematicity'"), ["system", "condition", "template"]
    return f"{checking.expect_counts(recorded, now, keys)}, for {system.name}"


if __name__ == "__main__":
    record()
