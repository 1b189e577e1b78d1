"""Adds `--optimizer muon` to fairseq, on import.

Muon (Jordan et al. 2024) steps each hidden weight matrix along its momentum with the singular values
evened out. PyTorch's own does that in bfloat16 even where the CPU only emulates it, and has no Adam for the
embeddings and biases.
"""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from fairseq.optim import LegacyFairseqOptimizer, register_optimizer

from paradox.training import products

MOMENTUM = 0.95
ADAM_BETAS = (0.9, 0.98)
LARGEST_HIDDEN_RATIO = 8  # a matrix more oblong than this is an embedding table


def orthogonalise(matrices: torch.Tensor) -> torch.Tensor:
    """Bring the singular values of each of `matrices` (batch, rows, columns) near 1, by Newton-Schulz."""
    tall = matrices.size(1) > matrices.size(2)
    x = matrices.mT if tall else matrices
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
    x = x.bfloat16().contiguous() if products.narrow else x
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.7750, alpha=2.0315), x, beta=3.4445)
    return (x.mT if tall else x).to(matrices.dtype)


class Muon(torch.optim.Optimizer):
    def __init__(
        self, params: Iterable[torch.Tensor], lr: float, weight_decay: float, momentum: float = MOMENTUM
    ) -> None:
        self.momentum = momentum
        super().__init__(params, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:
        # The _foreach_ calls take a list of tensors at once: on a GPU the time goes to starting each call.
        for group in self.param_groups:
            weights = [weight for weight in group["params"] if weight.grad is not None]
            matrices = [weight for weight in weights if weight.ndim == 2]
            torch._foreach_mul_(matrices, 1 - group["lr"] * group["weight_decay"])
            by_shape: dict[torch.Size, list[torch.Tensor]] = defaultdict(list)
            others: list[torch.Tensor] = []
            for weight in weights:
                hidden = weight.ndim == 2 and max(weight.shape) <= LARGEST_HIDDEN_RATIO * min(weight.shape)
                (by_shape[weight.shape] if hidden else others).append(weight)
            for shape, alike in by_shape.items():
                steps = orthogonalise(torch.stack(self._nesterov(alike)))
                # This gives the step the size of Adam's, so one rate serves both (Liu et al. 2025).
                scale = 0.2 * max(shape) ** 0.5
                torch._foreach_add_(alike, steps.contiguous().unbind(), alpha=-group["lr"] * scale)
            if others:
                self._adam(others, group["lr"])

    def _kept(self, weights: list[torch.Tensor], name: str) -> list[torch.Tensor]:
        for weight in weights:
            if name not in self.state[weight]:
                self.state[weight][name] = torch.zeros_like(weight)
        return [self.state[weight][name] for weight in weights]

    def _nesterov(self, weights: list[torch.Tensor]) -> tuple[torch.Tensor, ...]:
        gradients, momenta = [weight.grad for weight in weights], self._kept(weights, "momentum")
        torch._foreach_lerp_(momenta, gradients, 1 - self.momentum)
        return torch._foreach_lerp(gradients, momenta, self.momentum)

    def _adam(self, weights: list[torch.Tensor], lr: float) -> None:
        for weight in weights:
            self.state[weight]["step"] = self.state[weight].get("step", 0) + 1
        first, second = (
            [1 - beta ** self.state[weight]["step"] for weight in weights] for beta in ADAM_BETAS
        )
        gradients = [weight.grad for weight in weights]
        means, squares = self._kept(weights, "mean"), self._kept(weights, "square")
        torch._foreach_lerp_(means, gradients, 1 - ADAM_BETAS[0])
        torch._foreach_lerp_(squares, torch._foreach_mul(gradients, gradients), 1 - ADAM_BETAS[1])
        roots = torch._foreach_div(squares, second)
        torch._foreach_sqrt_(roots)
        torch._foreach_add_(roots, 1e-8)
        torch._foreach_addcdiv_(weights, means, roots, [-lr / each for each in first])


@register_optimizer("muon")
class FairseqMuon(LegacyFairseqOptimizer):
    def __init__(self, args: Namespace, params: Iterable[torch.Tensor]) -> None:
        super().__init__(args)
        self._optimizer = Muon(params, momentum=args.momentum, **self.optimizer_config)

    @staticmethod
    def add_args(parser: ArgumentParser) -> None:
        parser.add_argument("--weight-decay", type=float, default=0.0)
        parser.add_argument("--momentum", type=float, default=MOMENTUM)

    @property
    def optimizer_config(self) -> dict[str, Any]:
        return {"lr": self.args.lr[0], "weight_decay": self.args.weight_decay}
