"""The same text in other characters: invisible marks, and letters that only look like the usual ones."""

import re
import unicodedata

# Joiners shape Arabic and Indic letters, so they count only beside Latin ones.
_INVISIBLE = re.compile(
    "[\u200b\u200e\u200f\u061c\u202a-\u202e\u2060-\u2069\ufeff\u00ad]|(?<![^ -\u024f])[\u200c\u200d]"
)
_LIGATURES = "ĲĳﬀﬁﬂﬃﬄﬅﬆŉǄǅǆǇǈǉǊǋǌ"
_WIDE = [chr(code) for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()]  # such as Ａ
_USUAL = {each: unicodedata.normalize("NFKC", each) for each in [*_LIGATURES, *_WIDE]}
_USUAL |= {"\u2010": "-", "\u2011": "-"}
_UNUSUAL = re.compile(f"[{''.join(_USUAL)}]")
_APOSTROPHE = re.compile(r"(?<=[^\W\d])[’ʼ´](?=[^\W\d])")
_CYRILLIC, _LATIN = "аеорсухіјѕАВЕКМНОРСТХ", "aeopcyxijsABEKMHOPCTX"
_MIXED_WORD = re.compile(rf"\b(?=\w*?[A-Za-z])[A-Za-zÀ-ÿ]*[{_CYRILLIC}][A-Za-zÀ-ÿ{_CYRILLIC}]*\b")
_AS_LATIN = str.maketrans(_CYRILLIC, _LATIN)


def plain_characters(text: str) -> str:
    """Return `text` without invisible marks, and with the usual characters for their look-alikes."""
    if text.isascii():
        return text
    text = _UNUSUAL.sub(lambda found: _USUAL[found[0]], _INVISIBLE.sub("", text))
    text = _APOSTROPHE.sub("'", unicodedata.normalize("NFC", text))
    if re.search(f"[{_CYRILLIC}]", text):
        text = _MIXED_WORD.sub(lambda found: found[0].translate(_AS_LATIN), text)
    return text
