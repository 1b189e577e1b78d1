"""A training's matrix products in bfloat16, on a CPU that has instructions for it.

Weights, sums and validation stay in float32. PyTorch's autocast gains far less here: it also narrows the
attention, and has a kernel compiled for every new shape of batch.
"""

from typing import Any

import torch
from torch.nn import functional

ROWS = 32  # the number of tokens is rounded up to this, so that shapes recur

narrow = False  # for the whole process, which is one training's
_exact = functional.linear


def available() -> bool:
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def use_bfloat16() -> None:
    global narrow
    narrow, functional.linear = True, linear


def narrowed(rows: torch.Tensor) -> torch.Tensor:
    """`rows` in bfloat16, and then rows of zeros up to a multiple of ROWS."""
    out = rows.new_empty((len(rows) + -len(rows) % ROWS, rows.size(1)), dtype=torch.bfloat16)
    out[: len(rows)], out[len(rows) :] = rows, 0
    return out


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        inputs, weight = narrowed(rows), weight.bfloat16()
        context.save_for_backward(inputs, weight)
        return (inputs @ weight.T)[: len(rows)].float().add_(bias)

    @staticmethod
    def backward(context: Any, slopes: torch.Tensor) -> tuple[torch.Tensor, ...]:
        inputs, weight = context.saved_tensors
        short = narrowed(slopes)
        return (short @ weight)[: len(slopes)].float(), (short.T @ inputs).float(), slopes.sum(0)


def linear(input: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    if bias is None or not torch.is_grad_enabled():
        return _exact(input, weight, bias)
    return _Linear.apply(input.flatten(0, -2), weight, bias).unflatten(0, input.shape[:-1])
