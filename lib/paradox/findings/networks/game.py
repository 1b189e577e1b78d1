"""The communication game (Andreas 2019, section 7): a speaker and two listeners learn a language."""

import itertools

import numpy as np
import torch
from torch import nn
from torch.nn.functional import one_hot

from paradox import tre

UPDATES, BATCH, WIDTH, SYMBOLS, LENGTH, TRAINING, BONUS = 200, 256, 256, 16, 4, 32, 0.01
PARTS, COLOURS = ("stroke", "fill", "shadow"), ("red", "green", "blue", "black")
# One row per object: its two parts, and then their colours.
OBJECTS = [
    (*parts, *colours)
    for parts in itertools.combinations(range(3), 2)
    for colours in itertools.product(range(4), repeat=2)
]
DERIVATIONS = [((PARTS[a], COLOURS[x]), (PARTS[b], COLOURS[y])) for a, b, x, y in OBJECTS]


class Decoder(nn.Module):
    def __init__(self, inputs: int, symbols: int, length: int) -> None:
        super().__init__()
        self.start, self.output = nn.Linear(inputs, WIDTH), nn.Linear(WIDTH, symbols)
        self.cell, self.length = nn.GRUCell(symbols + 1, WIDTH), length  # one more symbol starts a message

    def forward(
        self, given: torch.Tensor, rows: torch.Tensor, sample: bool, forced: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """For those `rows` of `given`: the symbols (rows, length), and their mean log-chance and entropy.

        A batch repeats few objects many times, so each distinct history is computed only once.
        """
        state, size = self.start(given), self.cell.input_size
        symbols, chances, entropies = [torch.full_like(rows, size - 1)], [], []
        for place in range(self.length):
            histories, rows = (rows * size + symbols[-1]).unique(return_inverse=True)
            state = self.cell(one_hot(histories % size, size).float(), state[histories // size])
            scores = self.output(state).log_softmax(1)[rows]
            chosen = scores.exp().multinomial(1)[:, 0] if sample else scores.argmax(1)
            symbols.append(chosen if forced is None else forced[:, place])
            chances.append(scores.gather(1, symbols[-1][:, None])[:, 0])
            entropies.append(-(scores.exp() * scores).sum(1))
        return torch.stack(symbols[1:], 1), sum(chances) / self.length, sum(entropies) / self.length


class Players(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.speaker, self.baseline = Decoder(12, SYMBOLS, LENGTH), nn.Linear(12, 1)
        self.listeners = nn.ModuleList(Decoder(SYMBOLS * LENGTH, len(names), 2) for names in (PARTS, COLOURS))

    def forward(self, rows: torch.Tensor, learning: bool) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """For those `rows` of the objects: the messages, the rewards, and the loss."""
        objects = torch.tensor(OBJECTS)
        seen = one_hot(4 * objects[:, :2] + objects[:, 2:], 12).sum(1).float()
        messages, chance, entropy = self.speaker(seen, rows, learning)
        distinct, places = messages.unique(dim=0, return_inverse=True)
        heard, answers, loss = one_hot(distinct, SYMBOLS).flatten(1).float(), [], -BONUS * entropy
        for listener, truth in zip(self.listeners, objects[rows].chunk(2, 1), strict=True):
            with torch.no_grad():
                answers.append(listener(heard, places, learning)[0])
            _, likelihood, spread = listener(heard, places, False, truth)
            loss = loss - likelihood - BONUS * spread
        reward = (torch.cat(answers, 1) == objects[rows]).float().mean(1)
        surprise = reward - self.baseline(seen)[rows, 0]
        return messages, reward, (loss - surprise.detach() * chance + surprise**2).mean()


def train(seed: int) -> dict[str, object]:
    torch.manual_seed(seed)
    players, order = Players(), torch.randperm(len(OBJECTS))
    optimiser = torch.optim.RMSprop(players.parameters(), 0.003)
    for _ in range(UPDATES):
        optimiser.zero_grad()
        players(order[torch.randint(TRAINING, (BATCH,))], True)[2].backward()
        optimiser.step()
    with torch.no_grad():
        said, rewards, _ = players(torch.arange(len(OBJECTS)), False)
    messages = " ".join("".join(chr(ord("a") + symbol) for symbol in each) for each in said.tolist())
    known, new = (float(rewards[part].mean()) for part in (order[:TRAINING], order[TRAINING:]))
    return {"run": seed, "train": known, "test": new, "tre": error(messages), "messages": messages}


def error(messages: str) -> float:
    symbols = [[ord(letter) - ord("a") for letter in message] for message in messages.split()]
    return tre(DERIVATIONS, np.eye(SYMBOLS)[symbols].swapaxes(1, 2), "l1", "linear").mean
