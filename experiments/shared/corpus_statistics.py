"""What the desk corpus holds, and how much of the test suite is in it. `train` has `english dutch origin`."""

import functools
import re
from collections import Counter

import pandas as pd
from nltk import ChartParser

from paradox import suites
from paradox.sources import parallel
from paradox.suites import generated, grammar
from paradox.suites.suite import sentences
from paradox.text.idioms import idioms_in
from paradox.text.sentences import fingerprint, ngrams, words
from paradox.training import corpus


@functools.cache
def cleaned(large: bool) -> corpus.Corpus:
    """Clean the corpus anew, which takes minutes."""
    return corpus.large_corpus(cleaned(large=False)) if large else corpus.desk_corpus()


def origins(train: pd.DataFrame) -> pd.DataFrame:
    """Count the pairs and the English words from each origin."""
    lengths = train["english"].str.split().map(len).groupby(train["origin"])
    return lengths.agg(pairs="size", words="sum").sort_values("pairs", ascending=False).reset_index()


def frequencies(train: pd.DataFrame) -> pd.DataFrame:
    """Count the pairs that hold each template word, synonym and idiom, and that the grammar can generate."""
    texts = [" ".join(words(sentence)) for sentence in train["english"]]
    counts = Counter(word for text in texts for word in set(text.split()))
    rows = [("template word", word, counts[word]) for each in grammar.vocabulary().values() for word in each]
    rows += synonyms(train).itertuples(index=False)
    rows += idioms(train).itertuples(index=False)
    rows.append(("template sentence", "", sum(map(_is_template_sentence, texts))))
    return pd.DataFrame(rows, columns=["kind", "word", "pairs"])


def synonyms(train: pd.DataFrame) -> pd.DataFrame:
    """Count the pairs that hold each synonym: `kind word pairs`. `word` is the British one for both kinds."""
    texts, rows = [" ".join(words(sentence)) for sentence in train["english"]], []
    for pair in generated.synonyms().itertuples():
        for kind, word in (("british", pair.british), ("american", pair.american)):
            pattern = re.compile(rf"{word}(?:e?s)?\b")
            rows.append((kind, pair.british, sum(pattern.search(text) is not None for text in texts)))
    return pd.DataFrame(rows, columns=["kind", "word", "pairs"])


def idioms(train: pd.DataFrame) -> pd.DataFrame:
    """Count the pairs that hold each idiom: `kind word pairs`."""
    tested = list(generated.idioms()["idiom"])
    sightings = Counter(idioms_in(train["english"], tested).explode())
    return pd.DataFrame({"kind": "idiom", "word": tested, "pairs": [sightings[idiom] for idiom in tested]})


def overlap(train: pd.DataFrame, with_suite: bool = True) -> pd.DataFrame:
    """Of the sentences on which desk models are tested: how many are in training, exactly or nearly.

    A sentence is nearly there when training holds over half of its word 5-grams, if it has five or more.
    """
    exact = set(train["english"].map(fingerprint))
    seen = set().union(*map(ngrams, train["english"]))

    def row(test: str, data: str, released: int, tested: list[str]) -> dict[str, object]:
        near = sum(len(grams) >= 5 and len(grams & seen) > len(grams) / 2 for grams in map(ngrams, tested))
        same = sum(fingerprint(sentence) in exact for sentence in tested)
        return {
            "test": test,
            "data": data,
            "sentences": released,
            "tested": len(tested),
            "exact": same,
            "near": near,
        }

    rows = []
    if with_suite:
        items = suites.load("paper", size="all").items.query("data != 'unsupportive'")
        for (test, data), part in items.groupby(["test", "data"], sort=False):
            rows.append(row(test, data, len(sentences(part)), sentences(part[part["held_out"]])))
    for name in ("flores", "ntrex"):
        english = [sentence for sentence, _ in parallel.test_set(name)]
        rows.append(row(name.upper(), "natural", len(english), english))
    return pd.DataFrame(rows)


def _is_template_sentence(text: str) -> bool:
    tokens = text.split()
    if not all(
        grammar.grammar().productions(rhs=token) or token in ("and", "of", "that") for token in tokens
    ):
        return False
    return any(ChartParser(grammar.grammar()).parse(tokens))
