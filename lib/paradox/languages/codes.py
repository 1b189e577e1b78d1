"""ISO 639: the codes and names of all languages."""

from typing import Any

from paradox.errors import InputError


def iso(code: str) -> Any:
    """Look a language up, for its `name` and its codes `pt1` and `pt3`."""
    from iso639 import Lang  # which takes a moment
    from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

    try:
        return Lang(code.lower())
    except (InvalidLanguageValue, DeprecatedLanguageValue):
        raise InputError(
            f"Unknown language {code!r}. Give an ISO 639 code such as pl, without a region."
        ) from None


def shortest(code: str) -> str:
    """Return a language's code of two letters if it has one, so that pol and PL are pl."""
    if code == "en":
        return code
    language = iso(code)
    return str(language.pt1 or code.lower())
