"""The solvers beside the published gradient descent, on the same vectors in the same run, on one thread.

    python -m benchmarks.representations

It also holds the TPDN's fit against scikit-learn's ridge regression, and measures the memory of a large fit.
"""

import copy
import gc
import itertools
import multiprocessing
import resource
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import torch
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from torch import nn

from benchmarks.measuring import save
from paradox.findings.networks import sentence_data
from paradox.findings.tre import unit_vectors
from paradox.representations import digits, fit_tpdn, tre
from paradox.representations.roles import SCHEMES, assign, tokens_of

DISTANCES = {
    "cosine": lambda x, y: 1 - torch.cosine_similarity(x, y, dim=-1),
    "l1": lambda x, y: (x - y).abs().sum(-1),
    "l2": lambda x, y: (x - y).square().sum(-1),
}


def timed(work: Callable[..., float], *arguments: Any) -> tuple[float, float]:
    gc.collect()  # so that neither side pays for the other's garbage
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def tpdn_batches(sequences: Sequence[Any], roles: list[list[int]], vectors: np.ndarray) -> Iterator[Any]:
    """Yield (fillers, roles, vectors) as tensors, for up to 32 sequences of one length."""
    for length in range(1, digits.LONGEST + 1):
        alike = [row for row, each in enumerate(sequences) if len(each) == length]
        for rows in (alike[at : at + 32] for at in range(0, len(alike), 32)):
            fillers, own_roles = [sequences[row] for row in rows], [roles[row] for row in rows]
            yield torch.tensor(fillers), torch.tensor(own_roles), torch.tensor(vectors[rows])


def descend_tpdn(scheme: str, vectors: list[np.ndarray], trees: list[Any]) -> float:
    """Fit as the paper's code does: an update per 32 batches, until an epoch brings no new best."""
    numbers: dict[Any, int] = {}
    parts = []
    for sequences, targets, parses in zip(digits.splits(), vectors, trees, strict=True):
        assigned = assign(sequences, scheme, parses)
        roles = [[numbers.setdefault(role, len(numbers)) for role in each] for each in assigned]
        parts.append(list(tpdn_batches(sequences, roles, targets)))
    torch.manual_seed(1)
    model = nn.ModuleList([nn.Embedding(10, 20), nn.Embedding(len(numbers), 20), nn.Linear(400, 60)])
    optimiser, best, lowest = torch.optim.Adam(model.parameters(), 0.001), None, np.inf

    def loss(batches: list[Any]) -> torch.Tensor:
        total = sum(
            (model[2]((model[0](f).mT @ model[1](r)).flatten(1)) - y).square().sum() for f, r, y in batches
        )
        return total / sum(y.numel() for *_, y in batches)

    for _ in range(100):
        before = lowest
        for half in torch.randperm(len(parts[0])).chunk(2):
            for update in half.split(32):
                optimiser.zero_grad()
                loss([parts[0][i] for i in update]).backward()
                optimiser.step()
            with torch.no_grad():
                if (now := float(loss(parts[1]))) < lowest:
                    best, lowest = copy.deepcopy(model.state_dict()), now
        if lowest == before:
            break
    model.load_state_dict(best)
    return float(loss(parts[2]).detach())


def solve_tpdn(scheme: str, vectors: list[np.ndarray], trees: list[Any]) -> float:
    training, _, test = digits.splits()
    fit = fit_tpdn(training, vectors[0], scheme, trees[0])
    return float(np.square(fit.predict(test, trees[2]) - vectors[2]).mean())


def descend_tre(distance: str, pairs: list[tuple[int, int]], vectors: np.ndarray, batched: bool) -> float:
    """RMSprop for 400 steps, from a random start, since the authors' zero start does not work for cosine."""
    torch.manual_seed(1)
    primitives = torch.randn(16, 16, requires_grad=True)
    targets, places = torch.tensor(vectors), torch.tensor(pairs)
    if distance != "cosine":
        primitives.data.zero_()
    optimiser, measure = torch.optim.RMSprop([primitives], 0.01), DISTANCES[distance]
    for _ in range(400):
        optimiser.zero_grad()
        if batched:
            measure(primitives[places].sum(1), targets).sum().backward()
        else:
            errors = [
                measure(primitives[a] + primitives[b], y) for (a, b), y in zip(pairs, targets, strict=True)
            ]
            torch.stack(errors).sum().backward()
        optimiser.step()
    return float(measure(primitives[places].sum(1), targets).mean().detach())


def speeds() -> pd.DataFrame:
    rows = []
    vectors = list(map(digits.Network("autoencode").encode, digits.splits()))
    trees = [list(map(digits.tree, part)) for part in digits.splits()]
    for scheme in SCHEMES:
        their_error, their_seconds = timed(descend_tpdn, scheme, vectors, trees)
        error, seconds = timed(solve_tpdn, scheme, vectors, trees)
        rows.append((f"TPDN, `{scheme}`", their_error, error, their_seconds / seconds, np.nan))
    random, pairs = np.random.default_rng(1), list(itertools.product(range(8), range(8, 16)))
    noisy = random.standard_normal((16, 16))[pairs].sum(1) + 0.2 * random.standard_normal((64, 16))
    noisy[:6] += 2 * random.standard_normal((6, 16))
    for name in DISTANCES:
        their_error, their_seconds = timed(descend_tre, name, pairs, noisy, False)
        _, batched = timed(descend_tre, name, pairs, noisy, True)
        error, seconds = timed(lambda each: tre(pairs, noisy, each).mean, name)
        rows.append((f"TRE, `{name}`", their_error, error, their_seconds / seconds, batched / seconds))
    return pd.DataFrame(rows, columns=["fit", "their error", "our error", "speed", "speed, against batches"])


def against_ridge() -> pd.DataFrame:
    """On real vectors that played no part in making the solver. The peer picks its ridge on the test rows."""
    short = [tree for tree in sentence_data.sentiment_trees("train") if len(tree.leaves()) <= 15]
    trees = list(map(sentence_data.binary, short))
    vectors = unit_vectors("MiniLM", list(map(sentence_data.text, trees)))
    sequences, cut, rows = list(map(tokens_of, trees)), len(trees) * 4 // 5, []
    for scheme in SCHEMES:
        roles = assign(sequences, scheme, trees)
        bound = [
            pd.Series(map(repr, zip(*each, strict=True))).value_counts().to_dict()
            for each in zip(sequences, roles, strict=True)
        ]
        x = DictVectorizer().fit_transform(bound)
        x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
        peers = (Ridge(alpha).fit(x[:cut], vectors[:cut]).predict(x[cut:]) for alpha in (1, 3, 10, 30, 100))
        theirs = max(r2_score(vectors[cut:], each, multioutput="variance_weighted") for each in peers)
        fit = fit_tpdn(sequences[:cut], vectors[:cut], scheme, trees[:cut])
        rows.append((scheme, fit.r2(sequences[cut:], vectors[cut:], trees[cut:]), float(theirs)))
    return pd.DataFrame(rows, columns=["roles", "our R²", "scikit-learn's"])


def large_fit(scheme: str) -> tuple[str, float, float]:
    """100,000 sentences of 5 to 20 words from a Zipfian 30,000, with a noisy sum of word vectors each."""
    random = np.random.default_rng(1)
    sequences = [(random.zipf(1.2, length) % 30_000).tolist() for length in random.integers(5, 21, 101_000)]
    table = random.standard_normal((30_000, 768), np.float32)
    vectors = random.standard_normal((101_000, 768), np.float32)
    for row, tokens in zip(vectors, sequences, strict=True):
        row += table[tokens].sum(0)
    r2 = fit_tpdn(sequences[:-1000], vectors[:-1000], scheme).r2(sequences[-1000:], vectors[-1000:])
    return scheme, r2, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


if __name__ == "__main__":
    torch.set_num_threads(1)
    save("representations", speeds())
    save("ridge", against_ridge())
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        save("memory", pd.DataFrame(pool.map(large_fit, ["bow", "ltr"], 1), columns=["roles", "R²", "GB"]))
