"""Stand-ins for the four sentence encoders of McCoy et al. (2019): two pretrained, and two trained here."""

import copy
import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from nltk import Tree
from torch import nn
from transformers import AutoModel, AutoTokenizer

from experiments.networks.digits import levels, tree_cell
from experiments.networks.sentence_data import Example, binary
from paradox.representations.roles import tokens_of

PRETRAINED = {
    "MiniLM": "sentence-transformers/all-MiniLM-L6-v2",
    "DistilBERT": "distilbert/distilbert-base-uncased",
    "MPNet": "sentence-transformers/all-mpnet-base-v2",
}
WIDTH, EPOCHS, BATCH, VALIDATION = 128, 6, 64, 800
Words = dict[str, np.ndarray]


class Pretrained:
    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(PRETRAINED[name])
        self.model = AutoModel.from_pretrained(PRETRAINED[name]).eval()

    @torch.no_grad()
    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """The mean of the last layer, at unit length."""
        order, parts = np.argsort([len(each) for each in self.tokenizer(list(texts))["input_ids"]]), []
        for at in range(0, len(texts), BATCH):
            batch = self.tokenizer(
                [texts[i] for i in order[at : at + BATCH]], padding=True, return_tensors="pt"
            )
            parts.append((self.model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1))
        return nn.functional.normalize(torch.cat(parts)).numpy()[np.argsort(order)]

    def words(self, tokens: Sequence[str], dimensions: int) -> Words:
        """Its input embeddings, averaged over word pieces, on the main directions of the running `tokens`."""
        vocabulary, counts = np.unique(tokens, return_counts=True)
        table = self.model.get_input_embeddings().weight.detach().numpy()
        pieces = self.tokenizer(vocabulary.tolist(), add_special_tokens=False)["input_ids"]
        vectors = np.array([table[each or [self.tokenizer.unk_token_id]].mean(0) for each in pieces])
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
        wanted = torch.tensor(
            [("entailment", "neutral", "contradiction").index(label) for _, label in examples]
        )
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

        weights = {
            f"encoder.{name}.weight": getattr(self, name).weight.T[None] for name in ("gates", "candidate")
        }
        weights |= {f"encoder.{name}.bias": getattr(self, name).bias for name in ("gates", "candidate")}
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
