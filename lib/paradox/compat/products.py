"""What `paradox.training.products` offered."""

from paradox.training import bfloat16
from paradox.training.bfloat16 import ROWS, available, linear, use_bfloat16
from paradox.training.bfloat16 import padded as narrowed

__all__ = ["ROWS", "available", "linear", "narrowed", "use_bfloat16"]


def __getattr__(name: str) -> bool:
    if name == "narrow":
        return bfloat16.in_use
    raise AttributeError(f"module 'paradox.training.products' has no attribute {name!r}")
