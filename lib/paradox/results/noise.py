"""The noise floor: the tests count any change as an inconsistency, also one that no input caused."""

import logging
from collections.abc import Mapping
from random import Random

from paradox.errors import ToolError
from paradox.io.unwrapping import unwrap
from paradox.systems.system import System
from paradox.text.sentences import normalise

SENTENCES = 100
WARN_ABOVE = 0.05

logger = logging.getLogger(__name__)


def noise_floor(system: System, translations: Mapping[str, str], sentences: int, seed: int) -> dict[str, int]:
    """Translate a sample again, shuffled and past the cache: `changed` of `sentences` then differ."""
    sample = Random(seed).sample(list(translations), min(sentences, len(translations)))
    try:
        again = unwrap(system.translate(sample), sample).translations
    except ToolError as error:  # the rates are in hand, and worth more
        logger.warning("The noise floor is not measured: %s", error)
        return {}
    first = [translations[sentence] for sentence in sample]
    changed = sum(normalise(a) != normalise(b) for a, b in zip(first, again, strict=True))
    return {"sentences": len(sample), "changed": changed}


def warning(floor: Mapping[str, int]) -> str:
    """Return the warning that a noise floor puts on every rate, or nothing if it is low."""
    if not floor or floor["changed"] <= WARN_ABOVE * floor["sentences"]:
        return ""
    return f"{floor['changed'] / floor['sentences']:.0%} of sentences change when merely translated again"


def describe(floor: Mapping[str, int] | None) -> str:
    """Put a noise floor in words."""
    return f"{floor['changed']} of {floor['sentences']} sentences changed" if floor else "not measured"
