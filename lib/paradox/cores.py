"""How many cores this process may use."""

import os


def cores() -> int:
    """Count them."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def torch_device(wanted: str) -> str:
    """Return `cpu` or `cuda`. For `auto`, a GPU counts only if PyTorch can compute on it."""
    import torch

    if wanted == "cpu":
        return "cpu"
    try:
        (torch.ones(8, 8, device="cuda") @ torch.ones(8, 8, device="cuda")).sum().item()
    except (RuntimeError, AssertionError) as error:  # a build without CUDA asserts
        if wanted == "cuda":
            raise RuntimeError(f"PyTorch finds no GPU that works: {str(error).splitlines()[0]}") from None
        return "cpu"
    return "cuda"
