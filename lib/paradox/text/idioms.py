"""Find English idioms in sentences, also where they are inflected."""

import re
from collections.abc import Sequence

import pandas as pd

from paradox.text.sentences import words

_VARIANTS = {
    "do": "do|does|did|doing|done",
    "take": "take|takes|took|taking|taken",
    "come": "come|comes|came|coming",
    "look": "look|looks|looked|looking",
    "follow": "follow|follows|followed|following",
    "keep": "keep|keeps|kept|keeping",
    "set": "set|sets|setting",
    "your": "my|your|his|her|its|our|their|one s",
    "mind": "minds?",
    "fingertips": "finger ?tips",
}
_FIXED_WORD = re.compile(r"\(\?:(\w+)\)")  # in an idiom's pattern


def idiom_pattern(idiom: str, regular: bool = False) -> re.Pattern[str]:
    """Return a pattern that matches the idiom in a sentence's `words` joined by spaces.

    It knows the forms of the paper's idioms. With `regular`, any first word may also take a regular ending.
    """
    parts = words(re.sub(r"\b(some)?one['’]s\b", "your", idiom))
    forms = [_VARIANTS.get(word, word) for word in parts]
    if regular and parts[0] not in _VARIANTS and len(parts[0]) > 2:
        forms[0] += f"|{parts[0]}e?s|{parts[0].removesuffix('e')}{parts[0][-1]}?(?:ed|ing)"
    return re.compile(r"\b" + " ".join(f"(?:{each})" for each in forms) + r"\b")


def idioms_in(sentences: pd.Series, idioms: Sequence[str], regular: bool = False) -> pd.Series:
    """Return, for each sentence, the list of those `idioms` that it holds."""
    patterns = {idiom: idiom_pattern(idiom, regular) for idiom in idioms}
    texts = sentences.map(lambda sentence: " ".join(words(sentence)))
    # A word that every form of the idiom has, since looking for it is far quicker than the pattern.
    anchors = {
        idiom: max(_FIXED_WORD.findall(patterns[idiom].pattern), key=len, default="") for idiom in idioms
    }

    def found_in(text: str) -> list[str]:
        return [idiom for idiom in idioms if anchors[idiom] in text and patterns[idiom].search(text)]

    return texts.map(found_in)
