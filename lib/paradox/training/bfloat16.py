"""A training's matrix multiplications in bfloat16, on a CPU that has instructions for it.

Weights, sums and validation stay in float32. PyTorch's autocast gains far less here: it also rounds the
attention, and has a kernel compiled for every new shape of batch.
"""

from typing import Any

import torch
from torch.nn import functional

ROWS = 32  # the number of tokens is rounded up to this, so that shapes recur

in_use = False  # for the whole process, which is one training's
_float32_linear = functional.linear


def available() -> bool:
    """Whether this CPU has AVX-512 BF16."""
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def use_bfloat16() -> None:
    """Put `linear` in the place of PyTorch's own, for the rest of this process."""
    global in_use
    in_use, functional.linear = True, linear


def padded(rows: torch.Tensor) -> torch.Tensor:
    """Return `rows` (tokens, width) in bfloat16, and then rows of zeros up to a multiple of ROWS."""
    padding = -len(rows) % ROWS
    out = rows.new_empty((len(rows) + padding, rows.size(1)), dtype=torch.bfloat16)
    out[: len(rows)], out[len(rows) :] = rows, 0
    return out


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        inputs, weight = padded(rows), weight.bfloat16()  # (tokens, in) and (out, in)
        context.save_for_backward(inputs, weight)
        return (inputs @ weight.T)[: len(rows)].float().add_(bias)  # (tokens, out)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, ...]:
        inputs, weight = context.saved_tensors
        rounded = padded(gradient)  # (tokens, out)
        return (rounded @ weight)[: len(gradient)].float(), (rounded.T @ inputs).float(), gradient.sum(0)


def linear(input: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    """Do what `torch.nn.functional.linear` does, in bfloat16 while training."""
    if bias is None or not torch.is_grad_enabled():
        return _float32_linear(input, weight, bias)
    return _Linear.apply(input.flatten(0, -2), weight, bias).unflatten(0, input.shape[:-1])
