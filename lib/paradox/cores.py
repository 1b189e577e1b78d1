"""What this process may compute on: its cores, their instructions, and a GPU."""

import os
from pathlib import Path


def cores() -> int:
    """Count them."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads() -> int:
    """Count the threads to compute on: one for each core, unless OMP_NUM_THREADS asks for fewer."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(max(int(limit), 1), cores()) if limit.isdecimal() else cores()


def torch_device(wanted: str, gpu: int = 0) -> str:
    """Return `cpu` or `cuda`. For `auto`, the GPU of that number counts only if PyTorch can compute on it.

    No other GPU is touched, since a process takes memory on each one that it has used.
    """
    import torch

    if wanted == "cpu":
        return "cpu"
    try:
        torch.cuda.set_device(gpu)
        ones = torch.ones(8, 8, device=f"cuda:{gpu}")
        (ones @ ones).sum().item()
    except (RuntimeError, AssertionError, AttributeError) as error:  # the last two in a build without CUDA
        if wanted == "cuda":
            raise RuntimeError(f"PyTorch finds no GPU that works: {str(error).splitlines()[0]}") from None
        return "cpu"
    return "cuda"


def has_avx512() -> bool:
    """Whether this CPU has the usual AVX-512 instructions, as far as Linux tells."""
    info = Path("/proc/cpuinfo")
    flags = set(info.read_text().split()) if info.exists() else set()
    return {"avx512f", "avx512cd", "avx512vl", "avx512bw", "avx512dq"} <= flags
