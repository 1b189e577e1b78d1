"""Samples of SNLI, SST, MRPC and STS-B, with each sentence as a binary tree of lower-case tokens."""

import csv
import gzip
import io
import json
from dataclasses import dataclass
from random import Random
from typing import Any

from nltk import Tree

from paradox.io.download import fetch_file
from paradox.representations.roles import tokens_of
from paradox.suites.corpus import parsing

SIZES = {"SNLI": (10_000, 1500), "SST": (2000, 1000), "MRPC": (500, 400), "STS-B": (1000, 500)}
Example = tuple[tuple[Any, ...], Any]  # one tree or two, and the label


@dataclass(frozen=True)
class Task:
    train: list[Example]
    test: list[Example]


def binary(node: Any) -> Any:
    """Turn a tree into nested pairs of lower-case words. A node with more children branches to the right."""
    if isinstance(node, str):
        return node.lower()
    return binary(node[0]) if len(node) == 1 else (binary(node[0]), binary(node[1:]))


def _lines(name: str) -> list[str]:
    data = gzip.decompress(fetch_file(name)) if name.startswith("snli") else fetch_file(name)
    return data.decode("utf-8-sig").strip().split("\n")


def sentiment_trees(part: str) -> list[Tree]:
    return [Tree.fromstring(line.replace("\xa0", "_")) for line in _lines(f"sst-{part}")]


def _snli(part: str) -> list[Example]:
    rows = [row for row in map(json.loads, _lines(f"snli-{part}")) if row["gold_label"] != "-"]
    return [
        (tuple(binary(Tree.fromstring(row[f"sentence{n}_parse"])) for n in (1, 2)), row["gold_label"])
        for row in rows
    ]


def _sample(rows: list[Any], size: int) -> list[Any]:
    return Random(1).sample(rows, min(size, len(rows)))


def _parsed(rows: list[tuple[str, str, Any]], size: int) -> list[Example]:
    rows = _sample([row for row in rows if all(len(text.split()) <= 25 for text in row[:2])], size)
    texts = [text for row in rows for text in row[:2]]
    trees = dict(zip(texts, parsing.parse(texts), strict=True))
    return [
        ((binary(Tree.fromstring(trees[a])), binary(Tree.fromstring(trees[b]))), y)
        for a, b, y in rows
        if trees[a] and trees[b]
    ]


def tasks() -> dict[str, Task]:
    """SNLI's development set stands in for its training set, which is not among the sources."""
    found: dict[str, list[list[Example]]] = {name: [] for name in SIZES}
    for side, part in enumerate(("train", "test")):
        found["SNLI"].append(_sample(_snli(part.replace("train", "dev")), SIZES["SNLI"][side]))
        polar = [
            ((binary(tree),), int(tree.label()) > 2) for tree in sentiment_trees(part) if tree.label() != "2"
        ]
        found["SST"].append(_sample(polar, SIZES["SST"][side]))
        cells = [line.strip().split("\t") for line in _lines(f"mrpc-{part}")[1:]]
        found["MRPC"].append(_parsed([(row[3], row[4], row[0]) for row in cells], SIZES["MRPC"][side]))
        cells = list(csv.reader(io.StringIO("\n".join(_lines(f"stsb-{part}")))))
        found["STS-B"].append(_parsed([(a, b, float(score)) for a, b, score in cells], SIZES["STS-B"][side]))
    return {name: Task(*parts) for name, parts in found.items()}


def trees_of(examples: list[Example]) -> list[Any]:
    return list(dict.fromkeys(tree for trees, _ in examples for tree in trees))


def text(tree: Any) -> str:
    return " ".join(tokens_of(tree)).replace("-lrb-", "(").replace("-rrb-", ")")
