"""The ISO 639 codes and names of all languages, and which of them a line is in."""

import functools
from typing import Any

from paradox.errors import InputError

FOREIGN_ODDS = 100  # of the likeliest language against the expected one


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


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@functools.lru_cache(2**15)
def other_language(text: str, expected: str) -> str:
    """Return the code of the text's language if it is surely not the `expected` one, and else nothing."""
    best, chance = _identifier().classify(text)
    if best in (expected, "zxx") or chance < 0.5:  # zxx is no language at all, such as a link
        return ""
    return best if chance > FOREIGN_ODDS * dict(_identifier().rank(text)).get(expected, 1) else ""
