"""Which language a line is in, by py3langid."""

import functools
from typing import Any

FOREIGN_ODDS = 100  # of the likeliest language against the expected one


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
