"""The encoders and decoders of McCoy et al. (2019), in PyTorch.

The networks are so small that Python would take most of the time. So the runs of one architecture train as
a stack: every weight has a first dimension of runs, which share their batches and nothing else.
"""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from paradox.representations import digits, fit_tpdn
from paradox.representations.digits import Digits
from paradox.representations.roles import SCHEMES

EMBEDDING, WIDTH, BATCH, RATE, MOST_EPOCHS, CHECKS_AN_EPOCH = 10, 60, 32, 0.001, 100, 4
ROLE_DIM, RIDGE = 20, 0.01  # as the authors' roles. Their 20 filler dimensions do not constrain ten digits
Weights = dict[str, torch.Tensor]


def directions(kind: str) -> int:
    return 2 if kind == "bi" else 1


def initial(encoder: str, decoder: str, seed: int) -> Weights:
    """Draw one run's initial weights, as PyTorch's own layers draw theirs."""
    generator = torch.Generator().manual_seed(seed)
    weights = {"embedding": torch.randn(10, EMBEDDING, generator=generator)}

    def affine(name: str, inputs: int, outputs: int, fan: int) -> None:
        for part, rows in (("weight", inputs), ("bias", 1)):
            if rows:
                uniform = 2 * torch.rand(rows, outputs, generator=generator) - 1
                weights[f"{name}.{part}"] = uniform / fan**0.5

    def cells(name: str, count: int, inputs: int, width: int) -> None:
        for number in range(count):
            affine(f"{name}.{number}.input", inputs, 3 * width, width)
            affine(f"{name}.{number}.state", width, 3 * width, width)

    if encoder == "tree":
        affine("encoder.input", EMBEDDING, 3 * WIDTH, EMBEDDING)
        affine("encoder.gates", 2 * WIDTH, 2 * WIDTH, WIDTH)
        affine("encoder.candidate", 2 * WIDTH, WIDTH, WIDTH)
    else:
        ways = directions(encoder)
        cells("encoder", ways, EMBEDDING, WIDTH // ways)
    # A decoder's input is all zeros. The tree decoder has a cell for each child.
    cells("decoder", 1 if decoder == "uni" else 2, 0, WIDTH // directions(decoder))
    if decoder == "bi":
        affine("narrow", WIDTH, WIDTH // 2, WIDTH)
    affine("output", WIDTH, 10, WIDTH)
    return weights


@dataclass
class Batch:
    """Sequences of one length. Their leaves are the first nodes, row by row; the others follow by level."""

    sequences: list[Digits]

    @functools.cached_property
    def inputs(self) -> torch.Tensor:
        return torch.tensor(self.sequences)

    @functools.cached_property
    def targets(self) -> torch.Tensor:
        """The right output under each task, as (tasks, sequences, length)."""
        return torch.tensor([list(map(task, self.sequences)) for task in digits.TASKS.values()])

    @functools.cached_property
    def trees(self) -> tuple[list[torch.Tensor], torch.Tensor]:
        """The `levels` of the sequences' trees."""
        leaves = torch.arange(self.inputs.numel()).view_as(self.inputs).tolist()
        return levels(list(map(digits.tree, self.sequences, leaves)))

    @functools.cached_property
    def downwards(self) -> tuple[list[torch.Tensor], torch.Tensor]:
        """For a decoder, which makes the roots first: the parents at each level, and then the leaves."""
        children, roots = self.trees
        made, parents = roots.tolist(), []
        end = self.inputs.numel() + sum(map(len, children))
        for pairs in reversed(children):
            place = {node: at for at, node in enumerate(made)}
            parents.append(torch.tensor([place[node] for node in range(end - len(pairs), end)]))
            made, end = made + pairs.T.flatten().tolist(), end - len(pairs)
        return parents, torch.tensor(made).argsort()[: self.inputs.numel()]


def levels(trees: Sequence[Any]) -> tuple[list[torch.Tensor], torch.Tensor]:
    """Number the nodes of some trees by height, so that all nodes of one height can be computed at once.

    The leaves are given as the numbers from 0. Returns the children (nodes, 2) of the nodes of each height,
    and the roots.
    """
    by_height: list[list[Any]] = [[]]

    def visit(node: Any) -> tuple[int, int]:
        if isinstance(node, int):
            by_height[0].append(node)
            return 0, node
        pair = [visit(child) for child in node]
        height = max(pair)[0] + 1
        if height == len(by_height):
            by_height.append([])
        by_height[height].append(pair)
        return height, len(by_height[height]) - 1

    roots = [visit(tree) for tree in trees]
    starts = [0, *itertools.accumulate(map(len, by_height))]
    children = [[[starts[height] + at for height, at in pair] for pair in level] for level in by_height[1:]]
    return list(map(torch.tensor, children)), torch.tensor([starts[height] + at for height, at in roots])


def batches(sequences: Sequence[Digits], size: int) -> list[Batch]:
    alike = [[each for each in sequences if len(each) == length] for length in range(1, digits.LONGEST + 1)]
    return [Batch(part[at : at + size]) for part in alike for at in range(0, len(part), size)]


def _affine(weights: Weights, name: str, x: torch.Tensor) -> torch.Tensor:
    return torch.baddbmm(weights[f"{name}.bias"], x, weights[f"{name}.weight"])


def _gru(weights: Weights, cell: str, state: torch.Tensor, given: torch.Tensor | None = None) -> torch.Tensor:
    sizes = [2 * state.size(2), state.size(2)]
    gates, new = (weights[f"{cell}.input.bias"] if given is None else given).split(sizes, 2)
    own_gates, own = _affine(weights, f"{cell}.state", state).split(sizes, 2)
    reset, keep = (gates + own_gates).sigmoid().chunk(2, 2)
    return torch.lerp(torch.addcmul(new, reset, own).tanh(), state, keep)


def tree_cell(weights: Weights, given: torch.Tensor, children: torch.Tensor) -> torch.Tensor:
    """`given` is the input's share of the three gates, and `children` is (runs, nodes, 2, width)."""
    width = children.size(3)
    gates, new = given.split([2 * width, width], 2)
    keep, read = (gates + _affine(weights, "encoder.gates", children.flatten(2))).sigmoid().chunk(2, 2)
    candidate = new + _affine(weights, "encoder.candidate", (read.unsqueeze(2) * children).flatten(2))
    return torch.lerp(candidate.tanh(), children.sum(2), keep)


def encode(weights: Weights, kind: str, batch: Batch) -> torch.Tensor:
    """Return each run's vector for each sequence, as (runs, sequences, 60)."""
    embedding = weights["embedding"]
    runs, (count, length) = len(embedding), batch.inputs.shape
    if kind == "tree":
        no_children = torch.zeros(runs, 10, 2, WIDTH)
        leaves = tree_cell(weights, _affine(weights, "encoder.input", embedding), no_children)
        states, (children, roots) = leaves.index_select(1, batch.inputs.flatten()), batch.trees
        for pairs in children:
            below = states.index_select(1, pairs.flatten()).unflatten(1, (-1, 2))
            states = torch.cat([states, tree_cell(weights, weights["encoder.input.bias"], below)], 1)
        return states.index_select(1, roots)
    ends = []
    for way in range(directions(kind)):
        table = _affine(weights, f"encoder.{way}.input", embedding)
        order = (batch.inputs.flip(1) if way else batch.inputs).T.flatten()  # it is time that is reversed
        state = torch.zeros(runs, count, table.size(2) // 3)
        for given in table.index_select(1, order).unflatten(1, (length, count)).unbind(1):
            state = _gru(weights, f"encoder.{way}", state, given)
        ends.append(state)
    return torch.cat(ends, 2)


def decode(weights: Weights, kind: str, vectors: torch.Tensor, batch: Batch) -> torch.Tensor:
    """Logits (runs, sequences × length, 10). Of the batch it reads only the length and the trees."""
    if kind == "tree":
        states, (parents, leaves) = vectors, batch.downwards
        for level in parents:
            above = states.index_select(1, level)
            states = torch.cat([states, *(_gru(weights, f"decoder.{side}", above) for side in (0, 1))], 1)
        return _affine(weights, "output", states.index_select(1, leaves))
    ways = []
    for way in range(directions(kind)):
        steps = [_affine(weights, "narrow", vectors.relu()) if kind == "bi" else vectors.relu()]
        for _ in range(batch.inputs.size(1)):
            steps.append(_gru(weights, f"decoder.{way}", steps[-1]))
        ways.append(torch.stack(steps[:0:-1] if way else steps[1:], 2))
    return _affine(weights, "output", torch.cat(ways, 3).flatten(1, 2))


def train(
    encoder: str, decoder: str, runs: Sequence[tuple[str, int]], epochs: int = MOST_EPOCHS
) -> list[Weights]:
    """Train each (task, seed) of the `runs`, and return its best weights.

    A run ends after an epoch without a new best validation loss.
    """
    training, validation = batches(digits.splits()[0], BATCH), batches(digits.splits()[1], 256)
    starts = [initial(encoder, decoder, seed) for _, seed in runs]
    weights = {name: torch.stack([each[name] for each in starts]).requires_grad_() for name in starts[0]}
    optimiser = torch.optim.Adam(weights.values(), RATE, fused=True)
    active, best, lowest, random = list(range(len(runs))), starts, [float("inf")] * len(runs), Random(1)

    def losses(batch: Batch) -> torch.Tensor:
        logits = decode(weights, decoder, encode(weights, encoder, batch), batch)
        targets = batch.targets[[list(digits.TASKS).index(runs[run][0]) for run in active]]
        return cross_entropy(logits.mT, targets.flatten(1), reduction="none").sum(1)

    for epoch in range(1, epochs + 1):
        random.shuffle(training)
        improved = set()
        for check in range(CHECKS_AN_EPOCH):
            for batch in training[check::CHECKS_AN_EPOCH]:
                optimiser.zero_grad()
                (losses(batch).sum() / len(batch.sequences)).backward()
                optimiser.step()
            with torch.no_grad():
                for row, loss in enumerate(torch.stack(list(map(losses, validation))).sum(0).tolist()):
                    if loss < lowest[run := active[row]]:
                        best[run] = {name: each[row].clone() for name, each in weights.items()}
                        best[run]["epoch"], lowest[run] = torch.tensor(epoch), loss
                        improved.add(row)
        rows = sorted(improved)
        print(encoder, decoder, f"epoch {epoch}: {len(rows)} runs go on", flush=True)
        if not rows:
            break
        active, state = [active[row] for row in rows], optimiser.state_dict()
        for moments in state["state"].values():
            moments.update({name: moments[name][rows] for name in ("exp_avg", "exp_avg_sq")})
        weights = {name: each.detach()[rows].requires_grad_() for name, each in weights.items()}
        optimiser = torch.optim.Adam(weights.values(), RATE, fused=True)
        optimiser.load_state_dict(state)
    return best


@torch.no_grad()
def substitution(weights: Weights, encoder: str, decoder: str, task: str) -> list[tuple[str, float, float]]:
    """Return each role scheme, its substitution accuracy and its R². `own` stands for the network itself."""
    stack = {name: each[None] for name, each in weights.items()}
    training, _, test = (batches(part, 512) for part in digits.splits())
    known, new = ([each for batch in part for each in batch.sequences] for part in (training, test))
    vectors, wanted = (
        torch.cat([encode(stack, encoder, batch)[0] for batch in part]).numpy() for part in (training, test)
    )
    known_trees, new_trees = (list(map(digits.tree, part)) for part in (known, new))

    def accuracy(given: np.ndarray) -> float:
        right, sizes = 0, [len(batch.sequences) for batch in test]
        for batch, part in zip(test, torch.tensor(given).split(sizes), strict=True):
            said = decode(stack, decoder, part[None], batch).argmax(2).view_as(batch.inputs)
            right += int((said == batch.targets[list(digits.TASKS).index(task)]).all(1).sum())
        return right / len(new)

    rows = [("own", accuracy(wanted), 1.0)]
    for scheme in SCHEMES:
        fit = fit_tpdn(known, vectors, scheme, known_trees, role_dim=ROLE_DIM, ridge=RIDGE)
        rows.append((scheme, accuracy(fit.predict(new, new_trees)), fit.r2(new, wanted, new_trees)))
    return rows
