"""The self-check that follows each exercise."""

from collections.abc import Callable
from typing import Any


def check(answer: Any, is_right: Callable[[Any], object], hint: str) -> None:
    """Raises an AssertionError, with the `hint`, unless the answer is right."""
    if answer is ...:
        raise AssertionError(
            "There is no answer yet. Put yours in place of the dots, and run that cell first."
        )
    try:
        right = bool(is_right(answer))
    except Exception as error:  # an answer of another type is a wrong answer
        raise AssertionError(f"Not yet ({type(error).__name__}: {error}). {hint}") from None
    if not right:
        raise AssertionError(f"Not yet. {hint}")
    print("Right.")
