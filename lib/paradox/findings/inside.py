"""Fit TPDNs and TRE to a desk model's encoder, and test whether their errors predict its translations."""

import itertools
import re
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from paradox import System, encode, fit_tpdn, languages, load_system, tre
from paradox.evaluation import run, verdicts_only
from paradox.findings import computes, corpus, desk
from paradox.findings.networks.sentence_data import binary
from paradox.languages import Language
from paradox.representations.roles import tokens_of
from paradox.results.vocabulary import keyword_controls
from paradox.scoring.statistics import Estimate, mean, slope
from paradox.suites import grammar, load_suite
from paradox.suites.suite import item_table, replacement_items
from paradox.systems.network import Encoder
from paradox.text.idioms import idioms_in
from paradox.text.sentences import words
from paradox.training.folder import RunFolder
from paradox.training.recipes import TRAIN_SIZES

POOLINGS = ("sum", "end mark")
SCHEMES = ("bow", "ltr", "rtl", "tree")
METHODS, PREDICTORS = (*SCHEMES, "tre", "shuffled tre"), ("bow", "tree", "tre")
PAIRS, SEED = 100, 1  # per template
FEWEST_USES, MOST_USES, IDIOM_ITEMS = 5, 40, 3  # plain uses of an idiom's word, and items per cell


def template_pairs(each: int, seed: int) -> pd.DataFrame:
    """Draw `each` distinct pairs per template, whose two sentences differ in one noun (NP → NP′).

    The table has one row per sentence, and the columns `pair`, `template`, `text` and `derivation`.
    """
    random, seen = Random(seed), set[str]()
    rows: list[tuple[Any, ...]] = []
    for template in grammar.TEMPLATES:
        while len(rows) < 2 * each * template:
            tree = grammar.sample(template, random)
            trees = [tree, grammar.replace_noun(tree, grammar.nouns(tree)[0], random)]
            if seen.isdisjoint(texts := list(map(grammar.sentence, trees))):
                seen.update(texts)
                pair = len(rows) // 2
                rows += [(pair, template, grammar.sentence(tree), binary(tree)) for tree in trees]
    return pd.DataFrame(rows, columns=["pair", "template", "text", "derivation"])


def pooled(states: Sequence[np.ndarray]) -> dict[tuple[str, int], np.ndarray]:
    """Return vectors (sentences, width) for each pooling and layer.

    Each sentence has `states` (layers, subwords, width), as `paradox.encode` gives them without a pooling.
    The mean state is subtracted first, since otherwise a sum would mostly reflect the sentence's length.
    """
    centre = np.concatenate(states, 1).mean(1, keepdims=True)
    sums = np.stack([(each - centre).sum(1) for each in states], 1)  # (layers, sentences, width)
    ends = np.stack([each[:, -1] for each in states], 1)
    found = {("sum", layer): vectors for layer, vectors in enumerate(sums, 1)}
    return found | {("end mark", layer): vectors - vectors.mean(0) for layer, vectors in enumerate(ends, 1)}


def errors(pairs: pd.DataFrame, vectors: np.ndarray, method: str) -> np.ndarray:
    """Return each sentence's held-out error. The `method` is a role scheme, `tre` or `shuffled tre`.

    For a role scheme, the mean of the errors is the TPDN's 1 − R². TRE uses addition and the cosine distance.
    The method is fitted on half of the pairs and scored on the others, and then the halves are swapped.
    """
    trees, found = pairs["derivation"], np.empty(len(pairs))
    tokens = trees.map(tokens_of)
    for held_out in ((pairs["pair"] % 2 == half).to_numpy() for half in (0, 1)):
        if method in ("tre", "shuffled tre"):
            fit = tre(trees, vectors, held_out=held_out)
            found[held_out] = (fit if method == "tre" else fit.shuffled).per_item[held_out]
        else:
            tpdn = fit_tpdn(tokens[~held_out], vectors[~held_out], method, trees[~held_out], shared=True)
            missed = tpdn.predict(tokens[held_out], trees[held_out]) - vectors[held_out]
            found[held_out] = np.square(missed).mean(1) / vectors.var(0).mean()
    return found


def inconsistent(system: System, pairs: pd.DataFrame, language: Language) -> np.ndarray:
    """Translate the pairs, and return 1 for each that is inconsistent by the paper's rule, or else 0."""
    rows = pairs["text"].to_numpy().reshape(-1, 2)
    items = item_table(replacement_items(("synthetic", "", "", n), *row)[0] for n, row in enumerate(rows))
    return 1 - verdicts_only(system, items, language, "paper")["verdict"].to_numpy(float)


def mean_error(pairs: pd.DataFrame, found: np.ndarray) -> Estimate:
    """Estimate the mean of the errors `found`, with an interval over the templates."""
    return mean(pd.Series(found).groupby(pairs["template"].to_numpy()).mean())


def prediction(
    pairs: pd.DataFrame, found: np.ndarray, failed: np.ndarray, states: Sequence[np.ndarray]
) -> Estimate:
    """Estimate how much likelier a pair is to be inconsistent if its error is one standard deviation higher.

    It compares pairs of the same template, and holds the two sentences' numbers of subwords fixed.
    """
    lengths = np.reshape([each.shape[1] for each in states], (-1, 2))
    templates, error = pairs["template"].to_numpy()[::2], found.reshape(-1, 2).mean(1)
    controls = np.column_stack([pd.get_dummies(templates), lengths.sum(1), np.ptp(lengths, axis=1)])
    return slope(failed, error, controls, templates)


def word_states(encoder: Encoder, texts: Sequence[str]) -> list[list[tuple[str, np.ndarray]]]:
    """List each sentence's lower-case words, each with the sum of its subwords' states in the last layer."""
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
    """Return the cosine distance between each use of an idiom and the sum of its words' usual vectors.

    `uses` has the idiom in its column `word`, and the sentence in `source`. The usual vectors are fitted on
    the `plain` sentences. The distance is missing where the idiom is inflected, or where one of its words
    occurs in those sentences too rarely.
    """
    wanted = {word for idiom in uses["word"] for word in idiom.split()}
    seen = [each for row in word_states(encoder, plain) for each in row]
    centre = np.mean([state for _, state in seen], 0)
    known = [(word, state - centre) for word, state in seen if word in wanted]
    counts = pd.Series([word for word, _ in known]).value_counts()
    spans, states = {}, word_states(encoder, list(uses["source"]))
    for index, idiom, row in zip(uses.index, uses["word"], states, strict=True):
        parts, words = idiom.split(), [word for word, _ in row]
        starts = [at for at in range(len(row)) if words[at : at + len(parts)] == parts]
        if starts and min(counts.get(word, 0) for word in parts) >= FEWEST_USES:
            span = row[starts[0] : starts[0] + len(parts)]
            spans[index] = binary(parts), sum(state - centre for _, state in span)
    derivations, vectors = zip(*known, *spans.values(), strict=True)
    fit = tre(derivations, vectors, "l2", held_out=range(len(known), len(vectors)))
    made, found = fit.predict(derivations[len(known) :]), np.array(vectors[len(known) :])
    cosines = (made * found).sum(1) / np.linalg.norm(made, axis=1) / np.linalg.norm(found, axis=1)
    return pd.Series(1 - cosines, list(spans)).reindex(uses.index)


def idiom_slope(course: pd.DataFrame, error: str = "error") -> Estimate:
    """Estimate the slope of the literal rate on the error, holding the idiom and the checkpoint fixed."""
    rows = course[course["known"] == 1].dropna(subset=error)
    controls = np.column_stack([pd.get_dummies(rows[column]) for column in ("word", "step")])
    return slope(rows["literal"].to_numpy(), rows[error].to_numpy(), controls, rows["word"].to_numpy())


def _states(encoder: str, texts: Iterable[str]) -> list[np.ndarray]:
    """Encode with the model of a size, with `untrained` weights, or with desk-large after so many updates."""
    if encoder.isdecimal():
        return encode(f"ct2:{desk.trained('large', 1)}/steps/{encoder}", texts, None)
    if encoder == "untrained":
        return encode("desk-full", texts, None, untrained=True, seed=SEED)
    return encode(f"desk-{encoder}", texts, None)


@computes("inside-fits", 150, sample={"encoders": TRAIN_SIZES, "methods": ["bow"]}, tolerance=0.003)
def fits(encoders: Sequence[str] = (), methods: Sequence[str] = METHODS) -> pd.DataFrame:
    """Measure each encoder's errors. By default these are all sizes, and desk-large's checkpoints."""
    pairs, rows = template_pairs(PAIRS, SEED), []
    if not encoders:
        steps = map(str, desk.exported_steps(desk.trained("large", 1)))
        encoders = ["untrained", *TRAIN_SIZES, *steps]
    for encoder in encoders:
        states = _states(encoder, pairs["text"])
        for ((pooling, layer), vectors), method in itertools.product(pooled(states).items(), methods):
            if not encoder.isdecimal() or (layer == len(states[0]) and method in PREDICTORS):
                found = mean_error(pairs, errors(pairs, vectors, method))
                rows.append((encoder, pooling, layer, method, found.value, found.low, found.high))
    return pd.DataFrame(rows, columns=["encoder", "pooling", "layer", "method", "value", "low", "high"])


@computes("inside-slopes", 10, sample={"sizes": TRAIN_SIZES, "methods": ["bow"]}, tolerance=0.003)
def slopes(sizes: Sequence[str] = TRAIN_SIZES, methods: Sequence[str] = PREDICTORS) -> pd.DataFrame:
    """Measure how well the last layer's errors predict inconsistency, beside an untrained encoder's."""
    pairs, rows = template_pairs(PAIRS, SEED), []
    failed = {size: inconsistent(load_system(f"desk-{size}"), pairs, languages.load("nl")) for size in sizes}
    for encoder in ("untrained", *sizes):
        states = _states(encoder, pairs["text"])
        layer, vectors = len(states[0]), pooled(states)
        for pooling, method in itertools.product(POOLINGS, methods):
            found = errors(pairs, vectors[pooling, layer], method)
            for size in sizes if encoder == "untrained" else [encoder]:
                link = prediction(pairs, found, failed[size], states)
                about = encoder, pooling, layer, method, size, failed[size].mean()
                rows.append((*about, link.value, link.low, link.high))
    columns = ["encoder", "pooling", "layer", "method", "size", "inconsistent", "value", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def plain_sentences(idioms: list[str]) -> list[str]:
    """Return everyday training sentences without a test idiom, some for each of the idioms' words."""
    train = corpus.training_text("full")
    train = train[train["origin"] == "tatoeba"]  # the other sources were picked for holding some idiom
    english = train.loc[idioms_in(train["english"], idioms).map(len) == 0, "english"]
    vocabularies = english.map(lambda text: set(words(text)))
    found: list[str] = []
    for word in sorted({word for idiom in idioms for word in idiom.split()}):
        found += english[[word in each for each in vocabularies]].head(MOST_USES).tolist()
    return list(dict.fromkeys(found))


@computes("inside-idioms", 150)
def idioms() -> pd.DataFrame:
    """Measure each idiom's error and literal rate at each checkpoint of desk-large."""
    suite = load_suite("generated", size=IDIOM_ITEMS, seed=SEED, tests=["idioms"])
    suite = suite.where("data == 'synthetic'")
    plain, tables = plain_sentences(list(suite.language.idioms)), []
    training = RunFolder(desk.trained("large", 1))
    untrained = idiom_errors(Encoder.load(training.model).untrained(SEED), plain, suite.items.reset_index())
    for system in desk.checkpoints(training.path):
        model = training.milestone(system.row["step"])
        items = run(system, suite, "paper").items
        items = items.assign(literal=items["verdict"], error=idiom_errors(Encoder.load(model), plain, items))
        means = items.assign(untrained=untrained).groupby("word")[["literal", "error", "untrained"]].mean()
        known = keyword_controls(system, suite.language, "paper").set_index("word")["known"].astype(int)
        tables.append(means.astype(float).assign(step=int(model.name), known=known))
    return pd.concat(tables).reset_index()
