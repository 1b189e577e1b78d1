"""Recognise the sentence pairs that a translation model should not learn from."""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from paradox.text.cooccurrence import Cooccurrence
from paradox.text.sentences import words

MAX_WORDS = 60
MIN_ALIGNMENT = 0.3

_ADULT = re.compile(
    r"\b(porn\w*|xxx\w*|sex(y|cam|chat|dat|film|shop|toy)\w*|(free|gratis|live|anal|oral|phone) se(x|ks)\b"
    r"|escorts|escort ?(girl|service|agenc|dame|bureau)\w*|erotic\w*|eroti(ek|sch)\w*|milfs?|blowjobs?"
    r"|handjobs?|cumshots?|gangbangs?|dildo\w*|vibrators?|puss(y|ies)|cocks?|tits|boobs|anal|anale|horny"
    r"|slut(s|ty)?|whores?|hentai|bdsm|fetish\w*|shemales?|orgasm\w*|masturb\w*|viagra|cialis|nudes?"
    r"|neuk\w*|geile?|kutje\w*|tieten|sletje\w*|hoer(en|tje)?|webcamse\w*|fuck\w*)\b",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"https?:|www\.|[|<>{}\\_~^=*#@©®™•♪�]|&\w+;|Ã.|â€")
_FOREIGN_LETTER = re.compile(r"[^\x00-\u017f\u2010-\u2027€]")


def is_adult(english: str, dutch: str) -> bool:
    """Whether either side has a word of adult spam."""
    return bool(_ADULT.search(english) or _ADULT.search(dutch))


def is_junk(english: str, dutch: str) -> bool:
    """Whether it is a menu, a table, markup, shouting, a damaged scan, untranslated, empty or endless."""
    source, target = words(english), words(dutch)
    if not (0 < len(source) <= MAX_WORDS and 0 < len(target) <= MAX_WORDS):
        return True
    for sentence in (english, dutch):
        if _MARKUP.search(sentence) or _FOREIGN_LETTER.search(sentence):
            return True
        if len(sentence) > 12 and sum(map(str.islower, sentence)) < 0.55 * len(sentence):
            return True
    capitalised = sum(word[0].isupper() for word in english.split())
    copied = sum(word in source for word in target)
    is_title = len(source) >= 8 and capitalised > 0.45 * len(source)
    is_untranslated = len(target) >= 4 and copied > 0.6 * len(target)
    return is_title or is_untranslated


def lengths_differ(english: str, dutch: str) -> bool:
    """Whether one side says much more than the other. The constant spares short sentences."""
    return not 0.7 <= (len(dutch) + 15) / (len(english) + 15) <= 1.6


def alignment(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    """Return the share of each pair's words that are translated on the other side (the lower of the two).

    The dictionary comes from the pairs themselves: words translate each other when they occur together
    at least three times with a Dice coefficient of 0.1, or are spelt alike. The commonest words occur
    together by chance, so words count by their inverse document frequency.
    """
    sides = zip(*pairs, strict=True) if pairs else ([], [])
    found = Cooccurrence(*(([word[:6] for word in words(text)] for text in side) for side in sides))
    source, target, together = found.source, found.target, found.together
    together.data = ((together.data >= 3) & (found.dice >= 0.1)).astype(np.float32)
    dictionary = together.tocsr() + sparse.csr_array(sparse.identity(len(found.words), dtype=np.float32))
    dictionary.eliminate_zeros()
    return np.minimum(_covered(source, target @ dictionary.T), _covered(target, source @ dictionary))


def _covered(present: sparse.csr_array, translated: sparse.csr_array) -> np.ndarray:
    weights = np.log((present.shape[0] + 1) / (present.sum(0) + 0.5))
    return (present.multiply(translated > 0) @ weights) / np.maximum(present @ weights, 1e-9)
