"""TPDNs and TRE on a desk model's encoder, and whether their errors predict what the model says."""

import re
from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
import pandas as pd
from nltk import Tree

from paradox.languages import Language
from paradox.representations import fit_tpdn, tre
from paradox.representations.roles import tokens_of
from paradox.scoring.contrasts import Estimate, student
from paradox.scoring.rules import judge
from paradox.study import cache
from paradox.suites import grammar
from paradox.suites.suite import item_table, replacement_items, sentences
from paradox.systems.encoder import Encoder
from paradox.systems.system import System

POOLINGS = ("sum", "end mark")
SCHEMES = ("bow", "ltr", "rtl", "tree")
FEWEST_USES = 5


def template_pairs(each: int, seed: int) -> pd.DataFrame:
    """`each` NP → NP′ pairs a template, as two rows of `pair template text derivation`, all distinct."""
    random, seen = Random(seed), set[str]()
    rows: list[tuple[Any, ...]] = []
    for template in grammar.TEMPLATES:
        while len(rows) < 2 * each * template:
            tree = grammar.sample(template, random)
            trees = [tree, grammar.replace_noun(tree, grammar.nouns(tree)[0], random)]
            if seen.isdisjoint(texts := list(map(grammar.sentence, trees))):
                seen.update(texts)
                rows += [
                    (len(rows) // 2, template, *both)
                    for both in zip(texts, map(derivation, trees), strict=True)
                ]
    return pd.DataFrame(rows, columns=["pair", "template", "text", "derivation"])


def derivation(node: Tree | str | list) -> Any:
    """Nested pairs of words. A rule with more children branches to the right."""
    if isinstance(node, str):
        return node
    return derivation(node[0]) if len(node) == 1 else (derivation(node[0]), derivation(node[1:]))


def pooled(encoder: Encoder, texts: Sequence[str]) -> dict[tuple[str, int], np.ndarray]:
    """A vector a sentence, for each pooling and layer.

    The states are centred first, or their sum would mostly tell the sentence's length.
    """
    states = encoder.states(texts)
    centre = np.concatenate(states, 1).mean(1, keepdims=True)
    both = [[(each - centre).sum(1) for each in states], [each[:, -1] for each in states]]
    return {
        (pooling, layer): vectors - vectors.mean(0) * (pooling != "sum")
        for pooling, rows in zip(POOLINGS, both, strict=True)
        for layer, vectors in enumerate(np.stack(rows, 1), 1)
    }


def errors(pairs: pd.DataFrame, vectors: np.ndarray, method: str) -> np.ndarray:
    """Each sentence's error under a role scheme (1 − R² on average), or under additive cosine `tre`.

    Half of the pairs are fitted and the others scored, and then the other way round.
    """
    trees, found = pairs["derivation"], np.empty(len(pairs))
    tokens = trees.map(tokens_of)
    for back in ((pairs["pair"] % 2 == half).to_numpy() for half in (0, 1)):
        if method in ("tre", "shuffled tre"):
            fit = tre(trees, vectors, held_out=back)
            found[back] = (fit if method == "tre" else fit.shuffled).per_item[back]
        else:
            tpdn = fit_tpdn(tokens[~back], vectors[~back], method, trees[~back], shared=True)
            missed = tpdn.predict(tokens[back], trees[back]) - vectors[back]
            found[back] = np.square(missed).mean(1) / vectors.var(0).mean()
    return found


def inconsistent(system: System, pairs: pd.DataFrame, language: Language) -> np.ndarray:
    """For each pair, by the paper's rule."""
    rows = pairs["text"].to_numpy().reshape(-1, 2)
    items = item_table(
        item for n, row in enumerate(rows) for item in replacement_items(("synthetic", "", "", n), *row)
    )
    english = sentences(items)
    translations = dict(zip(english, cache.translate(system, english), strict=True))
    return 1 - judge(items, translations, language)["verdict"].to_numpy(float)


def mean_error(pairs: pd.DataFrame, found: np.ndarray) -> Estimate:
    """With an interval over the templates."""
    means = pd.Series(found).groupby(pairs["template"].to_numpy()).mean()
    return Estimate(means.mean(), *student(means.mean(), [(means.sem() ** 2, len(means) - 1)]))


def prediction(pairs: pd.DataFrame, found: np.ndarray, failed: np.ndarray, encoder: Encoder) -> Estimate:
    """How much likelier a pair is to be inconsistent for a standard deviation more error.

    It compares pairs of one template, and holds the two sentences' numbers of subwords fixed.
    """
    lengths = np.reshape([len(encoder.pieces(text)) for text in pairs["text"]], (-1, 2))
    templates, error = pairs["template"].to_numpy()[::2], found.reshape(-1, 2).mean(1)
    controls = np.column_stack([pd.get_dummies(templates), lengths.sum(1), np.ptp(lengths, axis=1)])
    return slope(failed, error, controls, templates)


def slope(y: np.ndarray, x: np.ndarray, controls: np.ndarray, clusters: np.ndarray) -> Estimate:
    """Of y on x, once the `controls` are taken out of both, for a standard deviation of what is left of x.

    The interval is a jackknife's over the clusters, which is the safest with few of them.
    """
    table, controls = np.column_stack([y, x]).astype(float), controls.astype(float)

    def fit(rows: np.ndarray) -> tuple[float, float]:
        own, left = (table[rows] - controls[rows] @ np.linalg.lstsq(controls[rows], table[rows], None)[0]).T
        return (own @ left / (left @ left) if left.std() > 1e-9 else np.nan), left.std()

    value, unit = fit(np.ones(len(y), bool))
    again = np.array([fit(clusters != each)[0] for each in np.unique(clusters)]) * unit
    return Estimate(value * unit, *student(value * unit, [((len(again) - 1) * again.var(), len(again) - 1)]))


def word_states(encoder: Encoder, texts: Sequence[str]) -> list[list[tuple[str, np.ndarray]]]:
    """For each sentence, its lower-case words, each with the sum of its pieces' states in the last layer."""
    found = []
    for text, states in zip(texts, encoder.states(texts), strict=True):
        row: list[tuple[str, np.ndarray]] = []
        for piece, state in zip(encoder.pieces(text)[:-1], states[-1], strict=False):
            letters = re.sub(r"\W", "", piece.lower())
            if row and row[-1][0] and letters and not piece.startswith("▁"):
                row[-1] = (row[-1][0] + letters, row[-1][1] + state)
            else:
                row.append((letters, state))
        found.append([each for each in row if each[0]])
    return found


def idiom_errors(encoder: Encoder, plain: Sequence[str], uses: pd.DataFrame) -> pd.Series:
    """The cosine distance of each of the `uses` (`word source`) from its words' sum in `plain` sentences.

    It is missing where the idiom is inflected, or one of its words has too few plain uses.
    """
    wanted = {word for idiom in uses["word"] for word in idiom.split()}
    seen = [each for row in word_states(encoder, plain) for each in row]
    centre = np.mean([state for _, state in seen], 0)
    known = [(word, state - centre) for word, state in seen if word in wanted]
    counts = pd.Series([word for word, _ in known]).value_counts()
    spans = {}
    for index, idiom, row in zip(
        uses.index, uses["word"], word_states(encoder, list(uses["source"])), strict=True
    ):
        parts, words = idiom.split(), [word for word, _ in row]
        starts = [at for at in range(len(row)) if words[at : at + len(parts)] == parts]
        if starts and min(counts.get(word, 0) for word in parts) >= FEWEST_USES:
            spans[index] = (
                derivation(parts),
                sum(state - centre for _, state in row[starts[0] :][: len(parts)]),
            )
    derivations, vectors = zip(*known, *spans.values(), strict=True)
    fit = tre(derivations, vectors, "l2", held_out=range(len(known), len(vectors)))
    made, found = fit.predict(derivations[len(known) :]), np.array(vectors[len(known) :])
    cosines = (made * found).sum(1) / np.linalg.norm(made, axis=1) / np.linalg.norm(found, axis=1)
    return pd.Series(1 - cosines, list(spans)).reindex(uses.index)


def idiom_slope(course: pd.DataFrame, error: str = "error") -> Estimate:
    """Of the literal rate on the error, within idioms and checkpoints, where the keyword is known."""
    rows = course[course["known"] == 1].dropna(subset=error)
    controls = np.column_stack([pd.get_dummies(rows[column]) for column in ("word", "step")])
    return slope(rows["literal"].to_numpy(), rows[error].to_numpy(), controls, rows["word"].to_numpy())
