"""The rule for a late change: what comes before it should stay."""

from typing import Any

import regex

from paradox.scoring.base import Verdict
from paradox.scoring.output import Output
from paradox.scoring.pairs import agree
from paradox.text.words import any_of

# A final mark and any closing quotation mark, before a capital or a letter without case.
_BREAK = regex.compile(r"""(?:[.?!…]["”“»'’]?\s+(?=[^\w\s]*\s?[\p{Lu}\p{Lo}])|[。！？]["”」]?(?=.))""")


def same_opening(item: Any, output: Output) -> Verdict:
    """Judge what precedes the first of the item's `words` or, without any, all but the last sentence."""
    texts = output.translations[item.source], output.translations[item.variant]
    if item.words:
        joints = [any_of(tuple(item.words.split(", "))).search(text) for text in texts]
        ends = [joint.start() if joint else 0 for joint in joints]
    else:
        ends = [_before_the_last(text, len(_BREAK.findall(item.source))) for text in texts]
    if not any(ends):
        return Verdict(None, "Neither translation shows where its opening ends.")
    first, second = (text[: end or max(ends)].strip() for text, end in zip(texts, ends, strict=True))
    verdict = agree(first, second)
    if verdict.value is False:
        return Verdict(False, f"The opening: “{first}” against “{second}”", compared=(first, second, 0))
    return verdict


def _before_the_last(text: str, breaks: int) -> int:
    """Return where the last sentence starts if the text has so many breaks, and else 0."""
    found = list(_BREAK.finditer(text))
    return found[-1].end() if found and len(found) == breaks else 0
