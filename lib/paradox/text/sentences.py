"""A sentence: where it ends in any script, and its forms, which are plain, tokenised and fingerprinted."""

import functools
import hashlib
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import regex

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\ufeff\u200b\u00ad\x00-\x08\x0e-\x1b\x7f]")
_MOSES_ESCAPES = {
    "&amp;": "&", "&#124;": "|", "&lt;": "<", "&gt;": ">", "&apos;": "'", "&quot;": '"',
    "&#91;": "[", "&#93;": "]", " @-@ ": "-",
}  # fmt: skip
_MOSES_ESCAPE = re.compile("|".join(_MOSES_ESCAPES))
_TREEBANK_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ELIDING = ("fr", "it")  # Moses keeps their apostrophes with the word before
_SIMPLE = re.compile('[A-Za-z][A-Za-zÀ-ÖØ-öø-ÿ ,"]*[.?!]?')  # Moses sets each of these marks apart
_AFTER_DUTCH_S = "(?:avond|ochtend|morgen|middag|nacht|wereld)s"  # as in "'s avonds"
_SPLIT_CONTRACTION = re.compile(r" (?:['’]|n't|(?:na|ta|me)\b)", re.IGNORECASE)  # part of each rule below
_JOIN_CONTRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (rf"(?<=[\w.]) (n't|'(?:s|re|ve|ll|d|m))\b(?![ -]{_AFTER_DUTCH_S})", r"\1"),
        (r"(?<=\w) (['’]) (s|re|ve|ll|d)\b", r"\1\2"),
        (r"\b(I|m|z|zo|d) (['’]) ([mnr])\b", r"\1\2\3"),
        (r"\b((?:ca|wo|ai|do|did|does|is|are|was|were|has|have|had|\w+ould)n) (['’]) t\b", r"\1\2t"),
        (r" (['’]) ([nmtr]|\d0)\b", r" \1\2"),
        (r"\b(gon|wan) na\b", r"\1na"),
        (r"\b(got) ta\b", r"\1ta"),
        (r"\b(gim|lem) me\b", r"\1me"),
    ]
]
_JOIN_PUNCTUATION = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r" (?<=\S )([,.;:!?]+)(?=[\s\"')\]}”’]|$)", r"\1"),
        (r" ([)\]}”]|['’](?!\w))", r"\1"),
        (r" (?<=\d )%", "%"),
        (r"([(\[{“‘„]) ", r"\1"),
        (r"([$#]) (?=\d)", r"\1"),
    ]
]

# Joiners shape Arabic and Indic letters, so they count only beside Latin ones.
_ZERO_WIDTH = re.compile(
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

# Tibetan's shad ends clauses too, so Unicode lists it only as terminal punctuation.
MARK = r"[\p{Sentence_Terminal}…[\p{Terminal_Punctuation}&&\p{Tibetan}]]"
_CLOSING = r"""[\p{Quotation_Mark}\p{Close_Punctuation}]*"""
_LAST = regex.compile(rf"(?V1){MARK}{_CLOSING}$")
_POSSIBLE = regex.compile(rf"(?V1){MARK}\W*(?=\w)")
# A wide mark, as in Chinese, needs no space. After another, the next sentence has a capital or has no case.
_BREAK = regex.compile(
    rf"(?V1)[{MARK}&&\P{{ASCII}}--…]{_CLOSING}\s*(?=\W*\w)|{MARK}{_CLOSING}\s+(?=[^\w\s]*\s?[\p{{Lu}}\p{{Lo}}])"
)
_ABBREVIATION = regex.compile(r"(?:\b\p{Lu}\w{0,4}|\b\w|\betc|\bvs|\d|\.)$")  # or any short name, or a number


def normalise(sentence: str) -> str:
    """Compose accents, make spaces single, and remove invisible characters and terminal colours."""
    return " ".join(_composed(sentence).split())


def _composed(sentence: str) -> str:
    return unicodedata.normalize("NFC", sentence if sentence.isprintable() else _INVISIBLE.sub("", sentence))


def detokenise(sentence: str) -> str:
    """Make plain text from the authors' mix of Treebank tokens, spaced punctuation and plain text.

    Library detokenisers expect one known tokenisation, and damage lines that are already plain.
    """
    sentence = normalise(sentence)
    for token, bracket in _TREEBANK_BRACKETS.items():
        sentence = sentence.replace(token, bracket)
    sentence = re.sub("``|''", '"', sentence)
    if "`" in sentence:
        sentence = re.sub(r"(?<!\S)` ?", "'", sentence)
    # The files use `` to close quotations as well as to open them, so quotes are paired by position.
    sentence = re.sub(r'" ?([^"]*?) ?"', r'"\1"', sentence)
    if sentence.count('"') == 1:
        sentence = re.sub(r'^" | "(?=[ .!?]*$)', '"', sentence)
    if _SPLIT_CONTRACTION.search(sentence):  # these rules are slow, and few sentences need them
        for pattern, replacement in _JOIN_CONTRACTIONS:
            sentence = pattern.sub(replacement, sentence)
    for pattern, replacement in _JOIN_PUNCTUATION:
        sentence = pattern.sub(replacement, sentence)
    return sentence


def unescape(sentence: str) -> str:
    """Undo Moses' escapes."""
    if "&" not in sentence and "@" not in sentence:
        return sentence
    return _MOSES_ESCAPE.sub(lambda match: _MOSES_ESCAPES[match.group()], sentence)


@functools.cache
def moses(language: str) -> Any:
    """Return sacremoses' tokeniser for a language."""
    from sacremoses import MosesTokenizer  # takes a third of a second to import

    return MosesTokenizer(language)


def tokenise(sentence: str, language: str) -> str:
    """Return Moses tokens, unescaped and between spaces, whether or not the input was tokenised already.

    Moses is slow, but it looks no further than the next word's first letter, and only after a full stop.
    So each distinct word is tokenised once, and words of plain letters not at all.
    """
    if _SIMPLE.fullmatch(sentence):
        *tokens, end = sentence.replace(",", " , ").replace('"', ' " ').split()
        return " ".join([*tokens, _word_tokens(end, not tokens, "", language)])
    parts = _composed(unescape(sentence)).split()
    last, plain = len(parts) - 1, sentence.isascii()
    for index, word in enumerate(parts):
        if not (word.isalpha() and (plain or word.isascii())):
            following = ""
            if index < last:
                following = parts[index + 1][0] if "." in word else "A"
            parts[index] = _word_tokens(word, index == 0, following, language)
    return " ".join(parts)


@functools.lru_cache(maxsize=2**18)
def _word_tokens(word: str, first: bool, following: str, language: str) -> str:
    """Tokenise a word as Moses would in its sentence, given the first letter of the `following` word."""
    if language in _ELIDING and following.isalpha() and re.fullmatch(r"[^\W\d]+'", word):
        return word  # the L' of a sentence that is tokenised already
    stem, mark = word[:-1], word[-1]
    ends_sentence = mark == "." and not following and stem not in moses(language).NONBREAKING_PREFIXES
    if stem.isalpha() and stem.isascii() and (mark in ",;!?" or ends_sentence):
        return f"{stem} {mark}"  # the commonest cases need no Moses
    before, after = "" if first else "A ", following and (f" {following}" if following.isalnum() else " A")
    tokens = moses(language).tokenize(before + word + after, escape=False, return_str=True)
    return str(tokens[len(before) : len(tokens) - len(after)])


def words(sentence: str) -> list[str]:
    """Return the runs of letters and digits, in lower case."""
    return re.findall(r"[^\W_]+", sentence.lower())


def fingerprint(sentence: str) -> str:
    """Return a key that is equal for sentences that differ only in case, spacing or punctuation."""
    return "".join(words(sentence))


def ngrams(sentence: str, n: int = 5) -> set[int]:
    """Word n-grams, as hashes that are comparable within one process."""
    tokens = words(sentence)
    return {hash(tuple(tokens[i : i + n])) for i in range(len(tokens) - n + 1)}


def boilerplate(sentences: Iterable[str]) -> list[bool]:
    """Whether each is a longer sentence most of whose 5-grams came earlier, as is common on the web."""
    seen: set[int] = set()
    repeats = []
    for sentence in sentences:
        own = ngrams(sentence)
        repeats.append(len(own) >= 5 and len(own & seen) > len(own) / 2)
        seen |= own
    return repeats


def draw(*key: object) -> float:
    """A number in [0, 1) that looks random, and depends on nothing but the key, on any machine."""
    digest = hashlib.blake2b("\t".join(map(str, key)).encode(), digest_size=6).digest()
    return int.from_bytes(digest, "big") / 2**48


def plain_characters(text: str) -> str:
    """Return `text` without invisible marks, and with the usual characters for their look-alikes."""
    if text.isascii():
        return text
    text = _UNUSUAL.sub(lambda found: _USUAL[found[0]], _ZERO_WIDTH.sub("", text))
    text = _APOSTROPHE.sub("'", unicodedata.normalize("NFC", text))
    if re.search(f"[{_CYRILLIC}]", text):
        text = _MIXED_WORD.sub(lambda found: found[0].translate(_AS_LATIN), text)
    return text


def standardise(sentence: str) -> str:
    """Return a sentence in one spelling, whichever editor or keyboard it came from."""
    return plain_characters(normalise(sentence))


def is_ended(text: str) -> bool:
    """Whether a text closes with the end of a sentence."""
    return bool(_LAST.search(text))


def breaks(text: str) -> list[int]:
    """Return where each sentence but the first starts."""
    return [found.end() for found in _BREAK.finditer(text)]


def fewest_sentences(text: str) -> int:
    """Count the sentences, where a full stop that may be that of an abbreviation ends none."""
    found = _BREAK.finditer(text)
    return 1 + sum(each[0][0] != "." or not _ABBREVIATION.search(text, endpos=each.start()) for each in found)


def most_sentences(text: str) -> int:
    """Count the sentences, where each mark that can end one does."""
    return 1 + len(_POSSIBLE.findall(text))
