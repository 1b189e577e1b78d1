"""The communication game (Andreas 2019, section 7). It records each run's messages, rewards and TRE.

    python experiments/record_game.py

The runs train as a stack: every weight has a first dimension of runs, and no run sees another's.
"""

import itertools

import numpy as np
import pandas as pd
import torch
from torch.nn.functional import one_hot

from paradox.representations import tre
from paradox.study import results

RUNS, UPDATES, BATCH, WIDTH, SYMBOLS, LENGTH, TRAINING, BONUS = 100, 200, 256, 256, 16, 4, 32, 0.01
PARTS, COLOURS = ("stroke", "fill", "shadow"), ("red", "green", "blue", "black")
# A row an object: its two parts, and then their colours.
OBJECTS = [
    (*parts, *colours)
    for parts in itertools.combinations(range(3), 2)
    for colours in itertools.product(range(4), repeat=2)
]
DERIVATIONS = [((PARTS[a], COLOURS[x]), (PARTS[b], COLOURS[y])) for a, b, x, y in OBJECTS]


class Stack:
    def __init__(self, runs: int, device: str) -> None:
        self.runs, self.device = runs, device
        self.weights: dict[str, torch.Tensor] = {}
        self._add("baseline", 12, 1, 12)
        agents = (("speaker", 12, SYMBOLS), ("parts", SYMBOLS * LENGTH, 3), ("colours", SYMBOLS * LENGTH, 4))
        for name, inputs, symbols in agents:
            self._add(f"{name} start", inputs, WIDTH, inputs)
            self._add(f"{name} input", symbols + 1, 3 * WIDTH, WIDTH)  # the last symbol starts a message
            self._add(f"{name} state", WIDTH, 3 * WIDTH, WIDTH)
            self._add(f"{name} output", WIDTH, symbols, WIDTH)

    def _add(self, name: str, inputs: int, outputs: int, fan: int) -> None:
        for key, rows in ((name, inputs), (f"{name} bias", 1)):
            self.weights[key] = (
                ((2 * torch.rand(self.runs, rows, outputs) - 1) / fan**0.5).to(self.device).requires_grad_()
            )

    def affine(self, name: str, x: torch.Tensor) -> torch.Tensor:
        return torch.baddbmm(self.weights[f"{name} bias"], x, self.weights[name])

    def decode(
        self, name: str, given: torch.Tensor, length: int, sample: bool, forced: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The symbols (runs, batch, length), and their mean log-probability and entropy (runs, batch)."""
        state, size = self.affine(f"{name} start", given), self.weights[f"{name} input"].size(1)
        symbols = [torch.full(state.shape[:2], size - 1, device=self.device)]
        chances, entropies = [], []
        for place in range(length):
            fed = self.affine(f"{name} input", one_hot(symbols[-1], size).float()).chunk(3, 2)
            own = self.affine(f"{name} state", state).chunk(3, 2)
            new = (fed[2] + (fed[0] + own[0]).sigmoid() * own[2]).tanh()
            state = torch.lerp(new, state, (fed[1] + own[1]).sigmoid())
            scores = self.affine(f"{name} output", state).log_softmax(2)
            noise = -torch.empty_like(scores).exponential_().log() if sample else 0  # Gumbel's
            symbols.append((scores + noise).argmax(2) if forced is None else forced[..., place])
            chances.append(scores.gather(2, symbols[-1][..., None])[..., 0])
            entropies.append(-(scores.exp() * scores).sum(2))
        return torch.stack(symbols[1:], 2), sum(chances) / length, sum(entropies) / length

    def play(self, objects: torch.Tensor, learning: bool) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Of `objects` (runs, batch, 4): the messages, the rewards, and the loss."""
        seen = one_hot(4 * objects[..., :2] + objects[..., 2:], 12).sum(2).float()
        messages, chance, entropy = self.decode("speaker", seen, LENGTH, learning)
        heard, answers, loss = one_hot(messages, SYMBOLS).flatten(2).float(), [], -BONUS * entropy
        for name, truth in zip(("parts", "colours"), objects.chunk(2, 2), strict=True):
            with torch.no_grad():
                answers.append(self.decode(name, heard, 2, learning)[0])
            _, likelihood, spread = self.decode(name, heard, 2, False, truth)
            loss = loss - likelihood - BONUS * spread
        reward = (torch.cat(answers, 2) == objects).float().mean(2)
        surprise = reward - self.affine("baseline", seen)[..., 0]
        return messages, reward, (loss - surprise.detach() * chance + surprise**2).mean(1).sum()


def train(runs: int, seed: int, device: str) -> list[dict[str, object]]:
    torch.manual_seed(seed)
    stack, objects = Stack(runs, device), torch.tensor(OBJECTS, device=device)
    order = torch.rand(runs, len(OBJECTS)).argsort(1).to(device)
    optimiser = torch.optim.RMSprop(stack.weights.values(), 0.003)
    for _ in range(UPDATES):
        optimiser.zero_grad()
        stack.play(objects[order.gather(1, torch.randint(TRAINING, (runs, BATCH), device=device))], True)[
            2
        ].backward()
        optimiser.step()
    with torch.no_grad():
        messages, rewards, _ = stack.play(objects.expand(runs, -1, -1), False)
    rows = []
    for said, reward in zip(messages.cpu().numpy(), rewards.gather(1, order).cpu().numpy(), strict=True):
        rows.append({"train": reward[:TRAINING].mean(), "test": reward[TRAINING:].mean()})
        rows[-1]["messages"] = " ".join("".join(chr(ord("a") + symbol) for symbol in each) for each in said)
    return rows


def error(messages: str) -> float:
    symbols = [[ord(letter) - ord("a") for letter in message] for message in messages.split()]
    return tre(DERIVATIONS, np.eye(SYMBOLS)[symbols].swapaxes(1, 2), "l1", "linear").mean


if __name__ == "__main__":
    device = "cuda" if torch.cuda.is_available() else "cpu"
    at_once = RUNS if device == "cuda" else 1
    table = pd.DataFrame(
        [row for seed in range(1, RUNS + 1, at_once) for row in train(at_once, seed, device)]
    )
    table = table.astype({"train": float, "test": float}).assign(tre=table["messages"].map(error))
    objects = [" ".join(" ".join(pair) for pair in each) for each in DERIVATIONS]
    results.record("tre-game", table, {"updates": UPDATES, "device": device, "objects": objects})
