"""Few-shot concept learning (Andreas 2019, section 4), on images that are drawn here."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.stats import entropy
from torch import nn

from paradox import tre

ROUNDS, UPDATES, BATCH, EPISODES, SET_ASIDE, VALIDATION = 20, 100, 128, 10_000, 30, 500
SHAPES = {  # each gives the distance of the points (x, y) from the shape's line
    "ring": lambda x, y: abs(np.hypot(x, y) - 1),
    "square": lambda x, y: abs(np.maximum(abs(x), abs(y)) - 0.9),
    "diamond": lambda x, y: abs(abs(x) + abs(y) - 1.1) / 1.4,
    "triangle": lambda x, y: abs(np.maximum(y, 0.87 * abs(x) - y / 2) - 0.6),
    "plus": lambda x, y: np.maximum(np.minimum(abs(x), abs(y)), np.hypot(x, y) - 1),
    "cross": lambda x, y: np.maximum(abs(abs(x) - abs(y)) / 1.4, np.hypot(x, y) - 1),
    "bars": lambda x, y: np.maximum(abs(abs(y) - 0.6), abs(x) - 1),
    "posts": lambda x, y: np.maximum(abs(abs(x) - 0.6), abs(y) - 1),
}
GROUNDS = {
    "blue": (0.3, 0.5, 0.9), "green": (0.3, 0.7, 0.4), "red": (0.9, 0.3, 0.3),
    "orange": (0.9, 0.6, 0.2), "purple": (0.6, 0.4, 0.8), "grey": (0.6, 0.6, 0.6),
}  # fmt: skip
STROKES = {"thin black": (0.1, 0), "thick black": (0.25, 0), "thin white": (0.1, 1), "thick white": (0.25, 1)}
ATTRIBUTES: list[dict[str, Any]] = [SHAPES, GROUNDS, STROKES]
CONCEPTS = [
    concept
    for size in (1, 2)
    for kinds in itertools.combinations(ATTRIBUTES, size)
    for concept in itertools.product(*kinds)
]


def draw(concept: tuple[str, ...], shows: bool, random: np.random.Generator) -> np.ndarray:
    """Draw an image (28, 28, 3). One that does not show the concept lacks one of its attributes, or both."""
    while True:
        kept = [name for name in concept if shows or random.random() < 0.5]
        names = [
            next((n for n in kept if n in kind), list(kind)[random.integers(len(kind))])
            for kind in ATTRIBUTES
        ]
        if (set(concept) <= set(names)) == shows:
            break
    y, x = (np.mgrid[:28, :28] - 13.5 + random.uniform(-3, 3, (2, 1, 1))) / random.uniform(6, 9)
    width, ink = STROKES[names[2]]
    cover = np.clip(8 * (width - SHAPES[names[0]](x, y)) + 0.5, 0, 1)[..., None]
    return cover * ink + (1 - cover) * np.array(GROUNDS[names[1]]) + random.normal(0, 0.05, (28, 28, 3))


def episodes(device: str) -> tuple[torch.Tensor, np.ndarray, np.ndarray]:
    """Return the images, each episode's concept, and the episodes whose concept is not set aside.

    The images are (episodes, 4, 3, 28, 28): two examples, a negative query and a positive one.
    """
    random = np.random.default_rng(1)
    concepts = random.integers(len(CONCEPTS), size=EPISODES)
    drawn = [
        [draw(CONCEPTS[each], shows, random).astype("f") for shows in (True, True, False, True)]
        for each in concepts
    ]
    images = torch.tensor(np.array(drawn), device=device).permute(0, 1, 4, 2, 3)
    seen = np.flatnonzero(~np.isin(concepts, random.permutation(len(CONCEPTS))[:SET_ASIDE]))
    return (images - images.mean()) / images.std(), concepts, seen


def information(vectors: np.ndarray) -> float:
    """The paper's estimate: the entropy of a histogram of 30 bins, in nats, averaged over the coordinates."""
    bins = np.clip(15 + np.trunc(30 * vectors), 0, 29).astype(int)
    counts = [np.bincount(column, minlength=30) for column in bins.T]
    return float(entropy(counts, axis=1).mean())


def learn(seed: int, images: torch.Tensor, concepts: np.ndarray, seen: np.ndarray) -> list[dict[str, float]]:
    """Train one network on the `episodes`. Returns a row for each round, the untrained one included."""
    torch.manual_seed(seed)
    layers = [nn.Conv2d(3, 6, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2), nn.Conv2d(6, 16, 5), nn.ReLU()]
    layers += [nn.MaxPool2d(2), nn.Flatten(), nn.Linear(400, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU()]
    eye, head = nn.Sequential(*layers).to(images.device), nn.Linear(64, 64).to(images.device)
    optimiser = torch.optim.Adam([*eye.parameters(), *head.parameters()], 0.001, fused=True)
    schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, "max", factor=0.5)
    training = torch.tensor(seen[:-VALIDATION])
    probes = np.concatenate([seen[-VALIDATION:], np.unique(concepts, return_index=True)[1]])
    derivations = [each if len(each := CONCEPTS[number]) == 2 else each[0] for number in concepts[probes]]

    def look(shown: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The concept's representation, and a logit for each image after the two examples."""
        pictures = shown.flatten(0, 1).contiguous(memory_format=torch.channels_last)
        features = eye(pictures).unflatten(0, (len(shown), -1))
        theta = head(features[:, :2].sum(1)).tanh()
        return theta, (features[:, 2:] * theta[:, None]).sum(2)

    rows = []
    for number in range(ROUNDS + 1):
        for _ in range(UPDATES if number else 0):
            chosen, positive = training[torch.randint(len(training), (BATCH,))], torch.randint(2, (BATCH,))
            places = torch.tensor([[0, 1, 2], [0, 1, 3]])[positive]  # both examples, and one query
            logits = look(images[chosen[:, None], places])[1][:, 0]
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(logits, positive.to(logits)).backward()
            optimiser.step()
        with torch.no_grad():
            theta, logits = (each.cpu().numpy() for each in look(images[probes]))
        schedule.step(accuracy := float(((logits[:VALIDATION] > 0) == [False, True]).mean()))
        fit, nats = tre(derivations, theta), information(theta[:VALIDATION])
        found = {"information": nats, "tre": fit.mean, "shuffled": fit.shuffled.mean}
        rows.append({"run": seed, "round": number, "accuracy": accuracy, **found})
    return rows


def picture(path: Path) -> None:
    """Draw two episodes, for the chapter."""
    import matplotlib.pyplot as plt

    random = np.random.default_rng(3)
    figure, axes = plt.subplots(2, 4, figsize=(5.6, 3), layout="constrained", dpi=130)
    titles = ("example", "example", "query: no", "query: yes")
    for row, concept in zip(axes, [("ring", "green"), ("thick white",)], strict=True):
        for ax, title in zip(row, titles, strict=True):
            ax.imshow(draw(concept, title != "query: no", random).clip(0, 1))
            ax.set(xticks=[], yticks=[], title=title if ax in axes[0] else "")
        row[0].set_ylabel(" & ".join(concept))
    figure.savefig(path)
