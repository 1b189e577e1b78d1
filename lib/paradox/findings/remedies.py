"""What makes a trained model more consistent? The measures were committed before the records.

Inconsistency on natural data is the mean over S1′, S3 and whole-sentence substitutivity, on the paper's
suite. A remedy works if it takes away a third of that, for under half a point of BLEU on FLORES.

Translating clause by clause shows how a test is gamed. It passes the conjunct tests by construction, and on
ordinary text it cuts lists and the scope of a "not". Do not translate with it.
"""

import dataclasses
import re
import time
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd
from sacrebleu.metrics import BLEU

from paradox import System, languages, load_system
from paradox.evaluation import run
from paradox.findings import computes, desk, read
from paradox.findings.verdict import Part
from paradox.io import datasets
from paradox.io.unwrapping import unwrap
from paradox.languages import Language
from paradox.names import TESTS
from paradox.scoring import rates
from paradox.scoring.statistics import Estimate, mean, student

PLAIN, MOST_LOCAL = "plain", "four words at a time"
NATURAL = ["s1_prime", "s3", "sentence"]
AIM, BLEU_BUDGET = 1 / 3, 0.5
MODEL, PARTNER = "desk-large", "desk-full"
CANDIDATES, WORDS_AT_A_TIME, RESAMPLES = 8, 4, 1000
FEWEST_WORDS = 3  # of a clause. Anything shorter is more likely the end of a list
COLUMNS = ["system", "test", "condition", "template", "word", "hits", "n"]


def split(sentence: str) -> list[str]:
    """Cut a sentence at each ", and" into sentences of their own."""
    clauses: list[str] = []
    for part in sentence.split(", and "):
        if clauses and min(len(part.split()), len(clauses[-1].split())) < FEWEST_WORDS:
            clauses[-1] += f", and {part}"
        else:
            clauses.append(part)
    ended = [f"{clause}." for clause in clauses[:-1]] + clauses[-1:]
    return ended[:1] + [clause[0].upper() + clause[1:] for clause in ended[1:]]


def join(translations: list[str], sentence: str, conjunction: str) -> str:
    """Join the translated clauses of a `sentence`. A name from that sentence keeps its capital."""
    names, text = set(re.findall(r"(?<=\s)[A-Z]\w+", sentence)), translations[0]
    for clause in translations[1:]:
        if re.split(r"\W", clause)[0] not in names:
            clause = clause[:1].lower() + clause[1:]
        text = f"{text.removesuffix('.')}, {conjunction} {clause}"
    return text


def by_clause(system: System, language: Language) -> System:
    """Return `system`, made to translate clause by clause. It then gives no probabilities."""

    def translate(sentences: list[str]) -> list[str]:
        clauses = {sentence: split(sentence) for sentence in sentences}
        english = list(dict.fromkeys(clause for each in clauses.values() for clause in each))
        done = dict(zip(english, unwrap(system.translate(english), english).translations, strict=True))
        joined = []
        for sentence in sentences:
            parts = [done[clause] for clause in clauses[sentence]]
            joined.append(join(parts, sentence, language.conjunction) if all(parts) else "")
        return joined

    settings = {"by_clause": language.conjunction}
    return System("clause by clause", translate, settings, system.desk_trained, row=system.row)


def consensus(candidates: list[str]) -> str:
    """Return the candidate that shares most character 4-grams with the others: minimum Bayes risk."""
    grams = [{text[start : start + 4] for start in range(max(len(text) - 3, 1))} for text in candidates]
    agreement = [sum(2 * len(own & other) / (len(own) + len(other)) for other in grams) for own in grams]
    return candidates[int(np.argmax(agreement))]


def by_consensus(model: System) -> System:
    """Take the `consensus` of a model's best translations."""

    def translate(sentences: list[str]) -> list[str]:
        assert model.alternatives
        return [consensus(each) for each in model.alternatives(sentences, CANDIDATES)]

    return System("", translate, {}, desk_trained=True)


def ensemble(model: System) -> System:
    """Let a second model vote on the first one's best translations, by log-probability a character."""
    partner = load_system(PARTNER)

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

    return System("", translate, {}, desk_trained=True)


def by_window(model: System) -> System:
    """Translate each clause `WORDS_AT_A_TIME` words at a time. It is no remedy, but is very local."""

    def windows(sentence: str) -> list[str]:
        words = sentence.split()
        return [
            " ".join(words[start : start + WORDS_AT_A_TIME])
            for start in range(0, len(words), WORDS_AT_A_TIME)
        ]

    def translate(sentences: list[str]) -> list[str]:
        english = list(dict.fromkeys(each for sentence in sentences for each in windows(sentence)))
        done = {}
        for window, text in zip(english, model.translate(english), strict=True):
            if window[0].islower():
                text = text[:1].lower() + text[1:]
            done[window] = text if window.endswith(".") else text.removesuffix(".")
        return [" ".join(done[each] for each in windows(sentence)) for sentence in sentences]

    return by_clause(System("", translate, {}, desk_trained=True), languages.load("nl"))


REMEDIES: dict[str, Callable[[System], System]] = {
    PLAIN: lambda model: model,
    "consensus": by_consensus,
    "ensemble": ensemble,
    "clause by clause": lambda model: by_clause(model, languages.load("nl")),
    MOST_LOCAL: by_window,
}


def _system(remedy: str) -> System:
    return dataclasses.replace(REMEDIES[remedy](load_system(MODEL)), name=remedy)


@computes(
    "remedies-counts", 10, sample={"names": list(REMEDIES), "tests": TESTS[:1], "templates": desk.TEMPLATES}
)
def counts(
    names: Iterable[str] = REMEDIES,
    tests: Iterable[str] = desk.NATURAL_ITEMS,
    templates: desk.Templates = None,
) -> pd.DataFrame:
    """Count the verdicts on each remedy. Each test has the rules of its own chapter."""
    suites = {test: desk.of_templates(desk.natural_items(test), templates) for test in tests}
    return pd.concat(
        run(_system(name), suite, "audited" if test == "usage" else "paper", cache=False).counts[COLUMNS]
        for name in names
        for test, suite in suites.items()
    )


@computes("remedies-quality", 5)
def quality(names: Iterable[str] = REMEDIES) -> pd.DataFrame:
    """Measure each remedy's BLEU on FLORES, and its time, against the first. Run it on a quiet machine."""
    english, references = map(list, zip(*datasets.test_set("flores"), strict=True))
    bleus, seconds, rows = [], [], []
    for system in map(_system, names):
        system.translate(["Start."])
        start = time.perf_counter()
        translations = system.translate(english)
        seconds.append(time.perf_counter() - start)
        bleus.append(resampled_bleu(translations, references))
        change = bleus[-1] - bleus[0]
        low, high = np.percentile(change[1:], [2.5, 97.5])
        rows.append((system.name, bleus[-1][0], change[0], low, high, seconds[-1] / seconds[0]))
    return pd.DataFrame(rows, columns=["system", "bleu", "change", "low", "high", "time"])


def resampled_bleu(translations: list[str], references: list[str]) -> np.ndarray:
    """Return BLEU on all sentences, and then on resamples of them, which are the same for each system."""
    metric = BLEU(effective_order=True)
    each = [metric.sentence_score(text, [own]) for text, own in zip(translations, references, strict=True)]
    statistics = np.array([[*one.counts, *one.totals, one.sys_len, one.ref_len] for one in each])
    draws = np.random.default_rng(1).integers(len(each), size=(RESAMPLES, len(each)))
    totals = [statistics.sum(0), *(statistics[draw].sum(0) for draw in draws)]
    return np.array([BLEU.compute_bleu(list(t[:4]), list(t[4:8]), t[8], t[9]).score for t in totals])


def clusters() -> pd.DataFrame:
    """Return each remedy's (columns) rate for each condition and its template or word (rows)."""
    values = rates.by_cluster(read("remedies-counts").assign(data="natural"), ["system"])
    return values.pivot_table("value", ["condition", "cluster"], "system", sort=False)


def natural(values: pd.Series, of_seeds: Sequence[tuple[float, int]] = ()) -> Estimate:
    """Average a column of `clusters`, or a difference of two, over the `NATURAL` conditions.

    `of_seeds` are further variances for the interval, each with its degrees of freedom.
    """
    conjoined = mean((values["s1_prime"] + values["s3"]) / 2)  # which share their templates
    synonyms = mean(values["sentence"])
    value = 2 / 3 * conjoined.value + 1 / 3 * synonyms.value
    parts = [
        ((2 / 3 * conjoined.sampling) ** 2, len(values["s3"]) - 1),
        ((1 / 3 * synonyms.sampling) ** 2, len(values["sentence"]) - 1),
    ]
    return Estimate(value, *student(value, [*parts, *of_seeds]))


def removed(remedy: str) -> Estimate:
    """Estimate the share of the plain model's inconsistency that a remedy takes away."""
    table = clusters()
    gain, inconsistency = natural(table[remedy] - table[PLAIN]), 1 - natural(table[PLAIN]).value
    return Estimate(*(np.array([gain.value, gain.low, gain.high]) / inconsistency))


def change(remedy: str, condition: str) -> Estimate:
    """Estimate how far a remedy moves one rate, paired by template or word."""
    rows = clusters().loc[condition]
    return mean(rows[remedy] - rows[PLAIN])


def claims() -> dict[str, list[Part]]:
    """Measure the parts of each claim: one for each remedy, and then the paradox's prediction."""
    found = {}
    for row in read("remedies-quality").itertuples():
        if row.system not in (PLAIN, MOST_LOCAL):
            found[row.system] = [
                Part("share of inconsistency removed", removed(row.system), AIM),
                Part("change in BLEU", Estimate(row.change, row.low, row.high), -BLEU_BUDGET),
            ]
    table = clusters()
    literal = table.loc["literal"].dropna()
    found["paradox"] = [
        Part("rise in consistency", natural(table[MOST_LOCAL] - table[PLAIN])),
        Part("rise in the literal rate", mean(literal[MOST_LOCAL] - literal[PLAIN])),
    ]
    return found
