"""What the labels say: each category's share, how far labellers agree, and how right the suggestions are."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher

import numpy as np
import pandas as pd
from nltk.metrics import masi_distance
from nltk.metrics.agreement import AnnotationTask
from scipy.stats import binomtest

from paradox.annotation.taxonomy import CATEGORIES, SUGGESTED, allowed
from paradox.io.tables import as_text
from paradox.languages.language import gloss
from paradox.text.sentences import normalise

MOST_DISPUTED = 3  # pairs that the report shows


def marks(labels: pd.DataFrame) -> pd.DataFrame:
    """Return one column per category, with 0 or 1 for each `id` and `labeller`."""
    given = labels[labels["labels"] != ""].set_index(["id", "labeller"])["labels"]
    return given.str.get_dummies(";").reindex(columns=list(CATEGORIES), fill_value=0)


def weights(labels: pd.DataFrame) -> pd.DataFrame:
    """Return one row per pair, which sums to 1: its labellers share it equally, as do each one's labels."""
    given = marks(labels)
    return given.div(given.sum(axis=1), axis=0).groupby("id").mean()


def shares(pairs: pd.DataFrame, labels: pd.DataFrame, by: Sequence[str] = ("test",)) -> pd.DataFrame:
    """Return `by` and `label value low high n`. The 95% interval is Wilson's, over the `n` labelled pairs."""
    rows = []
    for key, part in pairs.join(weights(labels), on="id", how="inner").groupby(list(by), sort=False):
        for name in allowed(part["test"].iloc[0]):
            value = part[name].mean()
            low, high = binomtest(round(value * len(part)), len(part)).proportion_ci(method="wilson")
            rows.append((*key, name, value, min(low, value), max(high, value), len(part)))
    return pd.DataFrame(rows, columns=[*by, "label", "value", "low", "high", "n"])


def agreement(labels: pd.DataFrame) -> pd.DataFrame:
    """Return `label pairs observed alpha kappa`, over the pairs with two labellers or more.

    The row `all` compares whole sets of labels: `observed` is how often they are equal, and Krippendorff's
    `alpha` gives partial credit (MASI). Cohen's `kappa` is the mean over the twos who share a pair.
    """
    given = marks(labels)
    given = given[given.groupby("id")[given.columns[0]].transform("size") > 1]
    rows = []
    for name in ["all", *given.columns[given.any()]] if len(given) else []:
        chosen = given if name == "all" else given[[name]]
        sets = pd.Series([frozenset(chosen.columns[row > 0]) for row in chosen.to_numpy()], chosen.index)
        wide = sets.unstack("labeller")
        twos = [both for two in itertools.combinations(wide, 2) if len(both := wide[list(two)].dropna())]
        equal = np.concatenate([both.iloc[:, 0] == both.iloc[:, 1] for both in twos])
        alpha = _defined(sets, lambda task: task.alpha(), name == "all")
        kappas = pd.Series([_defined(both.stack(), lambda task: task.kappa()) for both in twos])
        rows.append((name, len(wide), equal.mean(), alpha, kappas.mean()))
    return pd.DataFrame(rows, columns=["label", "pairs", "observed", "alpha", "kappa"])


def _defined(sets: pd.Series, measure: Callable[[AnnotationTask], float], partial: bool = False) -> float:
    """Measure agreement, unless there is one answer throughout, where it cannot be told from chance."""
    data = [(labeller, pair, value) for (pair, labeller), value in sets.items()]
    task = AnnotationTask(data, masi_distance) if partial else AnnotationTask(data)
    return float(measure(task)) if sets.nunique() > 1 else np.nan


def precision(pairs: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Return `suggested right precision labelled recall`, for each label that a rule suggests."""
    both = pairs.join(marks(labels).groupby("id").mean() >= 0.5, on="id", how="inner")
    rows = []
    for name in SUGGESTED:
        suggested = both["suggested"].str.contains(name)
        rows.append((name, suggested.sum(), (suggested & both[name]).sum(), both[name].sum()))
    table = pd.DataFrame(rows, columns=["label", "suggested", "right", "labelled"])
    return table.eval("precision = right / suggested").eval("recall = right / labelled")


def disputed(pairs: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Return the pairs on which labellers differ, most disputed first, with who gave which `votes`.

    `dispute` is the share of its labellers who are not in the largest camp.
    """
    rows = []
    for pair, own in labels[labels["labels"] != ""].groupby("id", sort=False):
        camps = sorted(own.groupby("labels")["labeller"].agg(list).items(), key=lambda camp: -len(camp[1]))
        if len(camps) > 1:
            votes = " | ".join(f"{given}: {', '.join(names)}" for given, names in camps)
            rows.append((pair, 1 - len(camps[0][1]) / len(own), votes))
    table = pd.DataFrame(rows, columns=["id", "dispute", "votes"]).merge(pairs, on="id")
    return table.sort_values("dispute", ascending=False, kind="stable")


def report(pairs: pd.DataFrame, labels: pd.DataFrame, glosses: Mapping[str, str] | None = None) -> str:
    """Return what `annotate collect` prints: who labelled how much, the shares, and where they differ."""
    if labels.empty:
        return "Nobody has handed in labels yet."
    counts = marks(labels).groupby("labeller").size()
    who = "\n".join(f"{name}: {count} of {len(pairs)} pairs" for name, count in counts.items())
    parts, among = [who, as_text(shares(pairs, labels))], agreement(labels)
    parts.append(as_text(among) if len(among) else "Agreement needs a pair with two labellers.")
    tables = labels.sort_values("id").groupby("labeller")[["id", "labels", "note"]].agg(tuple)
    if twins := list(tables.index[tables.duplicated(keep=False)]):
        parts.append(f"Some of these gave the very same labels: {', '.join(twins)}. --remove any copy.")
    for number, pair in enumerate(disputed(pairs, labels).head(MOST_DISPUTED).itertuples(), 1):
        first, second = pair.translation, pair.variant_translation
        texts = [_marked(pair.source, pair.variant), _marked(first, second, glosses)]
        texts += [_marked(pair.variant, pair.source), _marked(second, first, glosses), pair.votes]
        parts.append("\n  ".join([f"Disputed pair {number}, {pair.id}:", *map(normalise, texts)]))
    return "\n\n".join(parts)


def _marked(text: str, other: str, glosses: Mapping[str, str] | None = None) -> str:
    """Put each word's gloss after it, and asterisks around the words in which `text` differs from `other`."""
    blocks = SequenceMatcher(None, text.split(), other.split(), autojunk=False).get_matching_blocks()
    shared = {block.a + step for block in blocks for step in range(block.size)}
    words = [f"{word}[{gloss(word, glosses) or '?'}]" if glosses else word for word in text.split()]
    return " ".join(word if place in shared else f"*{word}*" for place, word in enumerate(words))
