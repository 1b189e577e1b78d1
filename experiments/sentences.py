"""Fit TPDNs to four sentence encoders, and test them by frozen classifiers and by analogies.

    python -m experiments.sentences runs/sentences

It needs the extras `hf` and `parser`, scikit-learn, and the downloads. It resumes by encoder.
"""

import sys
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pandas as pd
import torch
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from experiments.networks import sentence_data as data
from experiments.networks import sentence_encoders as encoders
from experiments.shared import checking
from experiments.shared.store import save
from paradox.representations import analogies, fit_tpdn
from paradox.representations.roles import assign, tokens_of
from paradox.text.files import read_table, write_table

ENCODERS = ("BiLSTM", "tree GRU", "MiniLM", "DistilBERT")
SCHEMES = ("bow", "ltr", "rtl", "bi", "tree", "random tree")
FILLER_DIM, ROLES, ANALOGIES = 96, 36, 50
Vectors = dict[Any, np.ndarray]


def random_tree(tokens: list[str], random: Random) -> Any:
    cut = random.randrange(len(tokens) - 1) + 1 if len(tokens) > 1 else 0
    return (random_tree(tokens[:cut], random), random_tree(tokens[cut:], random)) if cut else tokens[0]


def approximate(
    vectors: Vectors, fitted: list[Any], scheme: str, words: encoders.Words
) -> tuple[Vectors, float]:
    """A TPDN's vector for every tree, and the share of tokens whose role is frequent enough to be its own."""
    trees, random = list(vectors), Random(1)
    sequences = [tokens_of(tree) for tree in trees]
    parses = [random_tree(tokens, random) for tokens in sequences] if scheme == "random tree" else trees
    assigned = assign(sequences, scheme.removeprefix("random "), parses)
    own = {id(tokens): roles for tokens, roles in zip(sequences, assigned, strict=True)}
    known = [sequences[place] for place in map({tree: n for n, tree in enumerate(trees)}.__getitem__, fitted)]
    counts = Counter(role for tokens in known for role in own[id(tokens)])
    frequent = dict(counts.most_common(ROLES))

    def roles(tokens: Any) -> Sequence[Hashable]:
        return [role if role in frequent else "other" for role in own[id(tokens)]]

    fit = fit_tpdn(known, np.array([vectors[tree] for tree in fitted]), roles, fillers=words, shared=True)
    return dict(zip(trees, fit.predict(sequences), strict=True)), sum(frequent.values()) / counts.total()


def features(examples: list[data.Example], vectors: Vectors) -> np.ndarray:
    u, *second = (
        np.array([vectors[trees[side]] for trees, _ in examples]) for side in range(len(examples[0][0]))
    )
    return np.hstack([u, *(part for v in second for part in (v, abs(u - v), u * v))])


def agreement(first: Any, second: Any, task: str) -> float:
    return float(np.corrcoef(first, second)[0, 1] if task == "STS-B" else np.mean(np.equal(first, second)))


def measure(name: str, tasks: dict[str, data.Task]) -> pd.DataFrame:
    """`scheme measure value low high`. The scheme `own` is the encoder against the true labels."""
    quadruples, sentiment = analogies.generate(ANALOGIES), data.sentiment_trees("train")
    trees = data.trees_of([example for task in tasks.values() for example in task.train + task.test])
    trees = list(dict.fromkeys([*trees, *quadruples[[*"abcd"]].to_numpy().ravel()]))
    source = encoders.Pretrained(name if name in encoders.PRETRAINED else "MiniLM")
    words = source.words(
        [token for tree in (*trees, *map(data.binary, sentiment)) for token in tokens_of(tree)], FILLER_DIM
    )
    rows: list[tuple[Any, ...]] = []
    torch.manual_seed(1)
    if name in encoders.PRETRAINED:
        encoded = source.encode(list(map(data.text, trees)))
    else:
        Random(1).shuffle(sentiment)
        network, examples = (
            (encoders.BiLSTM, tasks["SNLI"].train) if name == "BiLSTM" else (encoders.TreeGRU, sentiment)
        )
        encode, accuracy = encoders.train(network(words), examples)
        encoded = encode(trees)
        rows.append(("own", "validation accuracy", accuracy))
    vectors = dict(zip(trees, encoded, strict=True))
    judges: dict[str, tuple[Callable[[Any], Any], Any]] = {}
    for task, part in tasks.items():
        judge = make_pipeline(
            StandardScaler(), Ridge(1000) if task == "STS-B" else LogisticRegression(C=0.003, max_iter=300)
        )
        judge.fit(features(part.train, vectors), [label for _, label in part.train])
        judges[task] = judge.predict, judge.predict(features(part.test, vectors))
        rows.append(("own", task, agreement(judges[task][1], [label for _, label in part.test], task)))
        if task != "STS-B":
            rows.append(("constant", task, pd.Series(judges[task][1]).value_counts(normalize=True).max()))
    fitted = data.trees_of(tasks["SNLI"].train)
    new = list(dict.fromkeys(data.trees_of(tasks["SNLI"].test)).keys() - set(fitted))
    wanted = np.array([vectors[tree] for tree in sorted(new, key=str)])
    for scheme in SCHEMES:
        made, covered = approximate(vectors, fitted, scheme, words)
        errors = (
            np.square(np.array([made[tree] for tree in sorted(new, key=str)]) - wanted).mean(1)
            / wanted.var(0).mean()
        )
        rows += [(scheme, "error", *_mean(errors)), (scheme, "covered", covered)]
        for task, (predict, original) in judges.items():
            rows.append((scheme, task, agreement(predict(features(tasks[task].test, made)), original, task)))
    residuals = analogies.residuals(quadruples, lambda given: np.array([vectors[tree] for tree in given]))
    rows += [
        (valid, "analogy", *_mean(part)) for valid, part in pd.Series(residuals).groupby(quadruples["valid"])
    ]
    return pd.DataFrame(rows, columns=["scheme", "measure", "value", "low", "high"]).assign(encoder=name)


def _mean(values: Any) -> tuple[float, float, float]:
    mean, margin = float(np.mean(values)), 1.96 * float(np.std(values)) / len(values) ** 0.5
    return mean, mean - margin, mean + margin


def record(out: Path) -> None:
    tasks = data.tasks()
    for name in ENCODERS:
        if not (out / f"{name}.tsv").exists():
            write_table(out / f"{name}.tsv", measure(name, tasks))
    sizes = {name: [len(task.train), len(task.test)] for name, task in tasks.items()}
    settings = {
        "filler_dim": FILLER_DIM,
        "roles": ROLES,
        "fitted": len(data.trees_of(tasks["SNLI"].train)),
        "tasks": sizes,
    }
    save(
        "tpdn-sentences",
        pd.concat(read_table(out / f"{name}.tsv") for name in ENCODERS),
        settings,
        "sentences",
    )


def check(name: str, random: Random) -> str:
    raise checking.Unavailable("its networks were not kept")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
