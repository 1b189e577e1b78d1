"""The check that follows each exercise. The book's build calls it directly, and a handout through Otter."""

from collections.abc import Callable
from typing import Any

from paradox import findings


def check(answer: Any, is_right: Callable[[Any], object], hint: str) -> None:
    """Raise an AssertionError, with the `hint`, unless the answer is right.

    `is_right` reads the recorded findings, whatever the notebook's parameter `recompute` says.
    """
    if answer is ... or answer is None:  # Otter gives None for a variable that was never set
        raise AssertionError("There is no answer yet. Put yours in place of the dots, and run that cell.")
    recomputed = findings.recomputed()
    findings.recompute(False)
    try:
        right = bool(is_right(answer))
    except Exception as error:  # an answer of another type is a wrong answer
        raise AssertionError(f"Not yet ({type(error).__name__}). {hint}") from None
    finally:
        findings.recompute(recomputed)
    if not right:
        raise AssertionError(f"Not yet. {hint}")
    print("Right.")
