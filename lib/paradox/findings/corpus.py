"""What the desk corpus holds, and how much of the test suite is in it. Cleaning it takes minutes."""

import functools
import re
from collections import Counter
from collections.abc import Sequence

import pandas as pd
from nltk import ChartParser

from paradox.findings import computes
from paradox.io import datasets
from paradox.suites import generated, grammar, load_suite
from paradox.suites.suite import sentences
from paradox.text.idioms import idioms_in
from paradox.text.sentences import fingerprint, ngrams, words
from paradox.training.corpus import Corpus, desk_corpus, large_corpus
from paradox.training.desk import SHARES

SIZES = ("full", "large")  # the smaller sizes are beginnings of `full`
# For each origin of pairs: how its sources' names begin in the catalogue, and what it is.
ORIGINS = {
    "mt_idioms": ("mt-idioms", "OPUS sentences with some idiom (Dankers, Lucas and Titov 2022)"),
    "tatoeba": ("tatoeba", "Everyday sentences, by Tatoeba's contributors"),
    "synonyms": ("paper-suite", "The paper's natural synonym sentences, without the held-out ones"),
    "idioms": ("paper-suite", "The paper's natural idiom sentences, without the held-out ones"),
    "asset": ("asset", "Sentences from Wikipedia, and simpler forms of them (ASSET)"),
    "stsb": ("stsb", "Captions, headlines and forum posts (STS-B)"),
    "chat": ("chat", "Chats with a help desk"),
    "europarl": ("europarl", "Debates of the European Parliament"),
    "sick": ("sick", "Descriptions of pictures (SICK)"),
    "biographies": ("biographies", "Biographies from Wikipedia"),
}


@functools.cache
def cleaned(size: str) -> Corpus:
    """Clean the corpus `full` or `large`."""
    return large_corpus(cleaned("full")) if size == "large" else desk_corpus()


def training_text(size: str) -> pd.DataFrame:
    """Return a size's training pairs: `english dutch origin`."""
    train = cleaned("large" if size == "large" else "full").train
    return train.head(int(len(train) * SHARES.get(size, 1)))


@computes("corpus-steps", 10, sample={"sizes": ["full"]})
def steps(sizes: Sequence[str] = SIZES) -> pd.DataFrame:
    """Count the pairs that are left after each step of cleaning."""
    return pd.concat(cleaned(size).steps.assign(size=size) for size in sizes)


@computes("corpus-origins", 10, sample={"sizes": ["full"]})
def origins(sizes: Sequence[str] = SIZES) -> pd.DataFrame:
    """Count the pairs and the English words from each origin."""
    tables = []
    for size in sizes:
        train = training_text(size)
        counts = train["english"].str.split().map(len).groupby(train["origin"]).agg(pairs="size", words="sum")
        tables.append(counts.sort_values("pairs", ascending=False).reset_index().assign(size=size))
    return pd.concat(tables)


@computes("corpus-frequencies", 10, sample={})
def frequencies() -> pd.DataFrame:
    """Count the pairs that hold each template word, synonym and idiom, and that the grammar can generate."""
    train, idioms = training_text("large"), list(generated.idioms()["idiom"])
    texts = [" ".join(words(sentence)) for sentence in train["english"]]
    counts = Counter(word for text in texts for word in set(text.split()))
    occurrences = Counter(idioms_in(train["english"], idioms).explode())
    rows = [("template word", word, counts[word]) for each in grammar.vocabulary().values() for word in each]
    rows += synonyms(train).itertuples(index=False)
    rows += [("idiom", idiom, occurrences[idiom]) for idiom in idioms]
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


@computes("corpus-overlap", 15, sample={})
def overlap() -> pd.DataFrame:
    """Count the tested sentences that are in training, exactly or nearly.

    A sentence is nearly there when training holds over half of its word 5-grams, if it has five or more.
    """
    english, rows = training_text("large")["english"], []
    exact, seen = set(english.map(fingerprint)), set().union(*map(ngrams, english))

    def add(test: str, data: str, released: int, tested: list[str]) -> None:
        near = sum(len(grams) >= 5 and len(grams & seen) > len(grams) / 2 for grams in map(ngrams, tested))
        same = sum(fingerprint(each) in exact for each in tested)
        rows.append((test, data, released, len(tested), same, near))

    items = load_suite("paper", size="all").items.query("data != 'unsupportive'")
    for (test, data), part in items.groupby(["test", "data"], sort=False):
        add(test, data, len(sentences(part)), sentences(part[part["held_out"]]))
    for name in ("flores", "ntrex"):
        tested = [sentence for sentence, _ in datasets.test_set(name)]
        add(name.upper(), "natural", len(tested), tested)
    return pd.DataFrame(rows, columns=["test", "data", "sentences", "tested", "exact", "near"])


def _is_template_sentence(text: str) -> bool:
    tokens, rules = text.split(), grammar.grammar()
    is_covered = all(rules.productions(rhs=token) or token in ("and", "of", "that") for token in tokens)
    return is_covered and any(ChartParser(rules).parse(tokens))
