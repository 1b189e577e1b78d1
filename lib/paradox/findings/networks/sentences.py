"""Stand-ins for the four sentence encoders of McCoy et al. (2019), and how well TPDNs approximate them.

Two are pretrained, and two are trained here.
"""

import copy
import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from random import Random
from typing import Any

import numpy as np
import pandas as pd
import torch
from nltk import Tree
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import nn
from transformers import AutoModel, AutoTokenizer

from paradox.findings.networks import sentence_data as data
from paradox.findings.networks.digits import levels, tree_cell
from paradox.findings.networks.sentence_data import Example, binary
from paradox.findings.tre import PRETRAINED, unit_vectors
from paradox.representations import analogies, fit_tpdn
from paradox.representations.roles import assign, tokens_of

WIDTH, EPOCHS, BATCH, VALIDATION = 128, 6, 64, 800
Words = dict[str, np.ndarray]
SCHEMES = ("bow", "ltr", "rtl", "bi", "tree", "random tree")
FILLER_DIM, ROLES, ANALOGIES = 96, 36, 50
RELATIONS = ("entailment", "neutral", "contradiction")  # the labels of SNLI
Vectors = dict[Any, np.ndarray]


def word_vectors(name: str, tokens: Sequence[str], dimensions: int) -> Words:
    """Return a model's embeddings, averaged over word pieces, on the main directions of the `tokens`."""
    tokenizer = AutoTokenizer.from_pretrained(PRETRAINED[name])
    model = AutoModel.from_pretrained(PRETRAINED[name])
    vocabulary, counts = np.unique(tokens, return_counts=True)
    table = model.get_input_embeddings().weight.detach().numpy()
    pieces = tokenizer(vocabulary.tolist(), add_special_tokens=False)["input_ids"]
    vectors = np.array([table[each or [tokenizer.unk_token_id]].mean(0) for each in pieces])
    weighted = vectors * counts[:, None] ** 0.25  # or a few function words would set the directions
    vectors = vectors @ np.linalg.eigh(weighted.T @ weighted)[1][:, -dimensions:]
    return dict(zip(vocabulary.tolist(), (vectors / vectors.std()).astype(np.float32), strict=True))


class BiLSTM(nn.Module):
    """As InferSent: max-pooled, and trained on inference."""

    def __init__(self, words: Words) -> None:
        super().__init__()
        self.words, self.lstm = words, nn.LSTM(len(next(iter(words.values()))), WIDTH, bidirectional=True)
        self.head = nn.Sequential(
            nn.Dropout(0.3), nn.Linear(8 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 3)
        )

    def forward(self, trees: Sequence[Any]) -> torch.Tensor:
        inputs = [torch.tensor(np.array([self.words[token] for token in tokens_of(tree)])) for tree in trees]
        states = self.lstm(nn.utils.rnn.pack_sequence(inputs, enforce_sorted=False))[0]
        return nn.utils.rnn.pad_packed_sequence(states, padding_value=-1)[0].amax(0)

    def judge(self, examples: Sequence[Example]) -> tuple[torch.Tensor, torch.Tensor]:
        """The loss, and whether each example is right."""
        u, v = self([trees[side] for side in (0, 1) for trees, _ in examples]).chunk(2)
        logits = self.head(torch.cat([u, v, (u - v).abs(), u * v], 1))
        wanted = torch.tensor([RELATIONS.index(label) for _, label in examples])
        return nn.functional.cross_entropy(logits, wanted), logits.argmax(1) == wanted


class TreeGRU(nn.Module):
    """The digits' tree encoder, trained on the five sentiments of every phrase of SST."""

    def __init__(self, words: Words) -> None:
        super().__init__()
        self.words, self.given = words, nn.Linear(len(next(iter(words.values()))), 3 * WIDTH)
        self.gates, self.candidate = nn.Linear(2 * WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        self.head = nn.Sequential(nn.Dropout(0.3), nn.Linear(WIDTH, 5))

    def nodes(self, trees: Sequence[Any]) -> tuple[torch.Tensor, list[Any], torch.Tensor]:
        """The state of every node, its subtree, and which are the roots."""
        counter, subtrees = itertools.count(), [token for tree in trees for token in tokens_of(tree)]

        def numbered(node: Any) -> Any:
            return next(counter) if isinstance(node, str) else tuple(map(numbered, node))

        weights: dict[str, torch.Tensor] = {}
        for name, layer in (("gates", self.gates), ("candidate", self.candidate)):
            weights |= {f"encoder.{name}.weight": layer.weight.T[None], f"encoder.{name}.bias": layer.bias}
        given = self.given(torch.tensor(np.array([self.words[token] for token in subtrees])))[None]
        states = tree_cell(weights, given, torch.zeros(1, len(subtrees), 2, WIDTH))
        children, roots = levels(list(map(numbered, trees)))
        for pairs in children:
            states = torch.cat([states, tree_cell(weights, self.given.bias[None, None], states[:, pairs])], 1)
            subtrees += [(subtrees[left], subtrees[right]) for left, right in pairs.tolist()]
        return states[0], subtrees, roots

    def forward(self, trees: Sequence[Any]) -> torch.Tensor:
        states, _, roots = self.nodes(trees)
        return states[roots]

    def judge(self, examples: Sequence[Tree]) -> tuple[torch.Tensor, torch.Tensor]:
        labels = {binary(node): int(node.label()) for tree in examples for node in tree.subtrees()}
        states, subtrees, roots = self.nodes(list(map(binary, examples)))
        logits, wanted = self.head(states), torch.tensor([labels.get(each, -100) for each in subtrees])
        return nn.functional.cross_entropy(logits, wanted), (logits.argmax(1) == wanted)[roots]


def train(network: Any, examples: Sequence[Any]) -> tuple[Callable[[list[Any]], np.ndarray], float]:
    """The encoder at its best epoch, and its accuracy on the last examples, which are kept back."""
    optimiser, best, accuracy = torch.optim.Adam(network.parameters(), 0.002), network, 0.0
    for _ in range(EPOCHS):
        network.train()
        for batch in torch.randperm(len(examples) - VALIDATION).split(BATCH):
            optimiser.zero_grad()
            network.judge([examples[i] for i in batch])[0].backward()
            optimiser.step()
        with torch.no_grad():
            if (now := float(network.eval().judge(examples[-VALIDATION:])[1].float().mean())) > accuracy:
                best, accuracy = copy.deepcopy(network, {id(network.words): network.words}), now

    @torch.no_grad()
    def encode(trees: list[Any]) -> np.ndarray:
        return torch.cat([best(trees[at : at + 256]) for at in range(0, len(trees), 256)]).numpy()

    return encode, accuracy


def random_tree(tokens: list[str], random: Random) -> Any:
    cut = random.randrange(len(tokens) - 1) + 1 if len(tokens) > 1 else 0
    return (random_tree(tokens[:cut], random), random_tree(tokens[cut:], random)) if cut else tokens[0]


def approximate(vectors: Vectors, fitted: list[Any], scheme: str, words: Words) -> tuple[Vectors, float]:
    """A TPDN's vector for every tree, and the share of tokens whose role is frequent enough to be its own."""
    trees, random = list(vectors), Random(1)
    sequences = [tokens_of(tree) for tree in trees]
    parses = [random_tree(tokens, random) for tokens in sequences] if scheme == "random tree" else trees
    assigned = assign(sequences, scheme.removeprefix("random "), parses)
    # Two trees can have the same tokens in other roles, so a list of tokens is known by its identity.
    own = {id(tokens): roles for tokens, roles in zip(sequences, assigned, strict=True)}
    tokens_by_tree = dict(zip(trees, sequences, strict=True))
    known = [tokens_by_tree[tree] for tree in fitted]
    counts = Counter(role for tokens in known for role in own[id(tokens)])
    frequent = dict(counts.most_common(ROLES))

    def roles(tokens: Any) -> Sequence[Hashable]:
        return [role if role in frequent else "other" for role in own[id(tokens)]]

    fit = fit_tpdn(known, _stacked(vectors, fitted), roles, fillers=words, shared=True)
    return dict(zip(trees, fit.predict(sequences), strict=True)), sum(frequent.values()) / counts.total()


def features(examples: list[Example], vectors: Vectors) -> np.ndarray:
    """Return a classifier's input: a sentence's vector or, for a pair, the four parts that InferSent uses."""
    sides = np.array([_stacked(vectors, trees) for trees, _ in examples])  # (examples, 1 or 2, width)
    u, v = sides[:, 0], sides[:, -1]
    return u if sides.shape[1] == 1 else np.hstack([u, v, abs(u - v), u * v])


def agreement(first: Any, second: Any, task: str) -> float:
    return float(np.corrcoef(first, second)[0, 1] if task == "STS-B" else np.mean(np.equal(first, second)))


def measure(name: str, tasks: dict[str, data.Task]) -> pd.DataFrame:
    """Return `scheme measure value low high` for one encoder. The scheme `own` is the encoder itself."""
    quadruples, sentiment = analogies.generate(ANALOGIES), data.sentiment_trees("train")
    trees = data.trees_of([example for task in tasks.values() for example in task.train + task.test])
    trees = list(dict.fromkeys([*trees, *quadruples[[*"abcd"]].to_numpy().ravel()]))
    tokens = [token for tree in (*trees, *map(binary, sentiment)) for token in tokens_of(tree)]
    words = word_vectors(name if name in PRETRAINED else "MiniLM", tokens, FILLER_DIM)
    rows: list[tuple[Any, ...]] = []
    torch.manual_seed(1)
    if name in PRETRAINED:
        encoded = unit_vectors(name, list(map(data.text, trees)))
    else:
        Random(1).shuffle(sentiment)
        network, examples = (BiLSTM, tasks["SNLI"].train) if name == "BiLSTM" else (TreeGRU, sentiment)
        encode, accuracy = train(network(words), examples)
        encoded = encode(trees)
        rows.append(("own", "validation accuracy", accuracy))
    vectors = dict(zip(trees, encoded, strict=True))
    judges: dict[str, tuple[Callable[[Any], Any], Any]] = {}
    for task, part in tasks.items():
        head = Ridge(1000) if task == "STS-B" else LogisticRegression(C=0.003, max_iter=300)
        judge = make_pipeline(StandardScaler(), head)
        judge.fit(features(part.train, vectors), [label for _, label in part.train])
        judges[task] = judge.predict, judge.predict(features(part.test, vectors))
        rows.append(("own", task, agreement(judges[task][1], [label for _, label in part.test], task)))
        if task != "STS-B":
            rows.append(("constant", task, pd.Series(judges[task][1]).value_counts(normalize=True).max()))
    fitted = data.trees_of(tasks["SNLI"].train)
    new = sorted(set(data.trees_of(tasks["SNLI"].test)) - set(fitted), key=str)
    wanted = _stacked(vectors, new)
    for scheme in SCHEMES:
        made, covered = approximate(vectors, fitted, scheme, words)
        errors = np.square(_stacked(made, new) - wanted).mean(1) / wanted.var(0).mean()
        rows += [(scheme, "error", *_mean(errors)), (scheme, "covered", covered)]
        for task, (predict, original) in judges.items():
            rows.append((scheme, task, agreement(predict(features(tasks[task].test, made)), original, task)))
    residuals = analogies.residuals(quadruples, lambda given: _stacked(vectors, given))
    for valid, part in pd.Series(residuals).groupby(quadruples["valid"]):
        rows.append((valid, "analogy", *_mean(part)))
    columns = ["scheme", "measure", "value", "low", "high"]  # some rows have no interval
    return pd.DataFrame([dict(zip(columns, row, strict=False)) for row in rows]).assign(encoder=name)


def _stacked(vectors: Vectors, trees: Iterable[Any]) -> np.ndarray:
    return np.array([vectors[tree] for tree in trees])


def _mean(values: Any) -> tuple[float, float, float]:
    mean, margin = float(np.mean(values)), 1.96 * float(np.std(values)) / len(values) ** 0.5
    return mean, mean - margin, mean + margin
